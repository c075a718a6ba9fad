package embed_test

import (
	"context"
	"errors"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/gpu"
	"github.com/codenavi/codenavi/internal/embed"
	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

func loadReranker(t testing.TB, opts embed.Options) *embed.Reranker {
	t.Helper()
	r, err := embed.LoadReranker(t.Context(), opts)
	check(t, err)
	t.Cleanup(func() { check(t, r.Close()) })
	return r
}

func score(t testing.TB, r *embed.Reranker, query string, passages ...string) []float32 {
	t.Helper()
	logits, err := r.Score(t.Context(), query, passages)
	check(t, err)
	return logits
}

func checkLogits(t *testing.T, got, want []float32) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-3 }) {
		t.Errorf("logits\n got %v\nwant %v", got, want)
	}
}

func checkLogitsAgreeWithPython(t *testing.T, r *embed.Reranker, dir, weights string) {
	t.Helper()
	job := struct {
		Tokenizer, Weights string
		Quantized          bool
		Limit              int
		Queries, Passages  []string
	}{
		filepath.Join(dir, tokenizerFile), filepath.Join(dir, weights), weights == quantizedFile, 192,
		[]string{question, strings.Repeat("a long report of a bug ", 40)},
		[]string{embedtest.Texts()[0], "Crème brûlée 连接池 [SEP] 🚀", " ", strings.Repeat("the pool closes idle connections ", 200)},
	}
	var want [][]float32
	embedtest.Python(t, "testdata/logits.py", job, &want)
	for i, query := range job.Queries {
		checkLogits(t, score(t, r, query, job.Passages...), want[i])
	}
}

func TestCPULogitsAgreeWithPython(t *testing.T) {
	dir := embedtest.RerankerDir(t)
	checkLogitsAgreeWithPython(t, loadReranker(t, optionsFor(t, dir)), dir, quantizedFile)
}

func TestBatchedLogitsAgreeWithPythonAndTheModelCard(t *testing.T) {
	check(t, gpu.LoadLibrary(embedtest.Library(t)))
	dir := embedtest.RerankerDir(t)
	r, err := embed.OpenRerankerAsForGPU(t.Context(), optionsFor(t, dir))
	check(t, err)
	defer func() { check(t, r.Close()) }()
	checkLogitsAgreeWithPython(t, r, dir, fullFile)
	// The card's example was run in PyTorch, so it checks the export too.
	checkLogits(t, score(t, r, "How many people live in Berlin?",
		"Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers.",
		"Berlin is well known for its museums.",
	), []float32{8.607138, -4.320078})
}

func TestRerankerByName(t *testing.T) {
	const name = "someone/reranker"
	dir := embedtest.RerankerDir(t)
	model := files{tokenizerFile: read(t, filepath.Join(dir, tokenizerFile)), quantizedFile: read(t, filepath.Join(dir, quantizedFile))}
	r := loadReranker(t, newMirror(t, model).options(t, name))
	if info := r.Info(); info.Name != name || info.Device != "cpu" {
		t.Errorf("Info() = %+v", info)
	}
	if logits := score(t, r, question, "func parseDate(text string) time.Time", embedtest.Texts()[0]); logits[0] >= logits[1] {
		t.Errorf("the answer scores no higher than other code: %v", logits)
	}
	if logits := score(t, r, question); len(logits) != 0 {
		t.Errorf("no passages gave %v", logits)
	}
}

func TestScoreFailsOnceCancelledOrClosed(t *testing.T) {
	r, passages := loadReranker(t, optionsFor(t, embedtest.RerankerDir(t))), []string{"text"}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := r.Score(ctx, question, passages); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
	check(t, r.Close())
	if _, err := r.Score(t.Context(), question, passages); !errors.Is(err, gpu.ErrClosed) {
		t.Errorf("closed: %v", err)
	}
}

func TestUnusableRerankerSaysWhy(t *testing.T) {
	graphs, tokens := tinyGraphs(t), read(t, defaultPath(t, tokenizerFile))
	folder := func(graph, tokenizer string) string {
		return write(t, t.TempDir(), files{fullFile: string(graphs[graph]), tokenizerFile: tokenizer})
	}
	for model, says := range map[string]string{
		"":                         "neither a folder nor a name",
		embed.DefaultModel:         "not a cross-encoder: it gives a vector for each token",
		folder("unmasked", tokens): "not a cross-encoder: it gives 2 numbers",
		folder("one score", strings.Replace(tokens, `"pair":`, `"other":`, 1)): "not a cross-encoder: its tokenizer has no template",
		folder("infinite score", tokens):                                       "not finite",
	} {
		_, err := embed.LoadReranker(t.Context(), optionsFor(t, model))
		if err == nil {
			t.Fatalf("%q loaded", model)
		}
		contains(t, err.Error(), "load the reranker", says)
	}
}

func TestRerankerIsNoEmbeddingModel(t *testing.T) {
	loadFails(t, optionsFor(t, embedtest.RerankerDir(t)), "one score", "Choose an embedding model")
}
