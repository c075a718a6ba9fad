package embed_test

import (
	"maps"
	"math"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

// tinyGraphs returns the models of graphs.py.
func tinyGraphs(t *testing.T) (graphs map[string][]byte) {
	t.Helper()
	embedtest.Python(t, "testdata/graphs.py", nil, &graphs)
	return graphs
}

func TestOutputsOfOtherExports(t *testing.T) {
	graphs := tinyGraphs(t)
	// "a" is the ids 101, 1037 and 102.
	const largest, mean = 1.037, (0.101 + 1.037 + 0.102) / 3
	for _, c := range []struct {
		name, graph string
		files       files
		want        float64
	}{
		{"the export's pooling beats a guess", "both", nil, largest},
		{"stated pooling beats the export's", "both", files{"1_Pooling/config.json": `{"pooling_mode": "mean"}`}, mean},
		{"no padding without a mask, and no second pooling", "unmasked", denseFiles(t, []float32{1, 2, 3, 4}, []float32{0, 0}), mean},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := link(t, write(t, t.TempDir(), c.files), tokenizerFile)
			m := loadAsForGPU(t, optionsFor(t, write(t, dir, files{"model.onnx": string(graphs[c.graph])})))
			v := passages(t, m, "a", "a longer text in the same batch")[0]
			if len(v) != 2 || math.Abs(float64(v[1]/v[0])-c.want) > rounding {
				t.Errorf("got %v, want the direction [1 %v]", v, c.want)
			}
		})
	}
}

func TestUnusableFolderSaysWhy(t *testing.T) {
	graphs, tokens := tinyGraphs(t), read(t, defaultPath(t, tokenizerFile))
	sound := string(graphs["both"])
	damagedLayer := denseFiles(t, []float32{1, 2}, []float32{0})
	damagedLayer["2_Dense/model.safetensors"] = "cut"
	const whole = "are whole, and belong to one text encoder"
	for name, c := range map[string]struct {
		changes files // an empty text removes the file
		says    []string
	}{
		"no ONNX file":      {files{fullFile: ""}, []string{"it has none of", "optimum-cli"}},
		"no tokenizer":      {files{tokenizerFile: ""}, []string{"no tokenizer.json", "fast tokenizer"}},
		"cut ONNX file":     {files{fullFile: sound[:len(sound)/2]}, []string{fullFile, whole}},
		"Git LFS pointer":   {files{fullFile: "version 1\noid sha256:0\nsize 1\n"}, []string{fullFile, whole}},
		"cut tokenizer":     {files{tokenizerFile: tokens[:1000]}, []string{tokenizerFile, whole}},
		"strange tokenizer": {files{tokenizerFile: `{"model": {"type": "WordLevel"}}`}, []string{"WordLevel", "Choose another model"}},
		"image model":       {files{fullFile: string(graphs["images"])}, []string{"not a text encoder", "pixel_values"}},
		"another's tokens":  {files{fullFile: string(graphs["small vocabulary"])}, []string{"out of data bounds", whole}},
		"no direction":      {files{fullFile: string(graphs["zeros"])}, []string{"zero or not finite", whole}},
		"strange module":    {files{"modules.json": strings.ReplaceAll(modules, "models.Transformer", "models.CNN")}, []string{"CNN", "Choose another model"}},
		"strange pooling":   {files{"1_Pooling/config.json": `{"pooling_mode": "median"}`}, []string{"must name its pooling"}},
		"no length":         {files{"sentence_bert_config.json": `{"max_seq_length": 1}`}, []string{"Correct max_seq_length"}},
		"bad JSON":          {files{"config.json": "{,}"}, []string{"parse", "config.json"}},
		"damaged layer":     {damagedLayer, []string{"not a safetensors file"}},
	} {
		t.Run(name, func(t *testing.T) {
			model := files{tokenizerFile: tokens, fullFile: sound}
			maps.Copy(model, c.changes)
			maps.DeleteFunc(model, func(_, text string) bool { return text == "" })
			loadFails(t, optionsFor(t, write(t, t.TempDir(), model)), c.says...)
		})
	}
}
