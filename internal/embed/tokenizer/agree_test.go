package tokenizer_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/embed/embedtest"
	"github.com/codenavi/codenavi/internal/embed/tokenizer"
)

func published(model, revision, sum string) embedtest.HubFile {
	return embedtest.HubFile{Model: model, Revision: revision, Name: "tokenizer.json", SHA256: sum}
}

var (
	miniLM = published("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9",
		"da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0")
	mpnet = published("sentence-transformers/all-mpnet-base-v2", "e8c3b32edf5434bc2275fc9bab85f82640a19130",
		"b8be2c30ba5dd723a6d5ee26d013da103d5408d92ddcb23747622f9e48f1d842")
	smolLM = published("HuggingFaceTB/SmolLM2-135M-Instruct", "12fd25f77366fa6b3b4b768ec3050bf629380bac",
		"9ca9acddb6525a194ec8ac7a87f24fbba7232a9a15ffa1af0c1224fcd888e47c")
	roberta = published("FacebookAI/roberta-base", "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
		"847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e")
	multilingual = published("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
		"2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8")
)

func read(t testing.TB, f embedtest.HubFile) []byte {
	t.Helper()
	data, err := os.ReadFile(f.Path(t))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func parse(t testing.TB, file []byte) *tokenizer.Tokenizer {
	t.Helper()
	tok, err := tokenizer.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	return tok
}

func TestPublishedTokenizersAgreeWithHuggingFace(t *testing.T) {
	for name, file := range map[string]embedtest.HubFile{
		"WordPiece": miniLM, "WordPiece with added tokens": mpnet,
		"byte-level BPE": smolLM, "byte-level BPE with a template": roberta,
		"Unigram": multilingual,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkAgreement(t, read(t, file))
		})
	}
}

// Each file in testdata replaces some stages of a small tokenizer, to cover what the published ones do not use.
func TestStagesAgreeWithHuggingFace(t *testing.T) {
	cases, err := os.ReadDir("testdata")
	if err != nil || len(cases) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, c := range cases {
		t.Run(c.Name(), func(t *testing.T) {
			t.Parallel()
			stages, err := os.ReadFile("testdata/" + c.Name())
			if err != nil {
				t.Fatal(err)
			}
			checkAgreement(t, withStages(t, stages))
		})
	}
}

// withStages returns a tokenizer.json with the given stages. Its model, whose options they may set, spells any text and
// merges all pairs of a few common characters, so that its ids show both the normalized text and where words end.
func withStages(t *testing.T, stages []byte) []byte {
	t.Helper()
	vocabulary := map[string]int{"<unk>": 0}
	add := func(token string) { vocabulary[token] = len(vocabulary) }
	for c := range 256 {
		add(fmt.Sprintf("<0x%02X>", c))
	}
	common := strings.Split("▁Ġ Ċ\n\tetaoinsrlhcd0123'.,(=", "")
	for _, c := range common {
		add(c)
	}
	var merges [][2]string
	for _, left := range common {
		for _, right := range common {
			add(left + right)
			merges = append(merges, [2]string{left, right})
		}
	}
	add("Ġidle") // no merge leads to it
	model := map[string]any{"type": "BPE", "vocab": vocabulary, "merges": merges, "byte_fallback": true, "unk_token": "<unk>"}
	var options struct{ Model *map[string]any }
	options.Model = &model
	file := map[string]any{}
	if err := json.Unmarshal(stages, &options); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(stages, &file); err != nil {
		t.Fatal(err)
	}
	file["model"] = model
	added, _ := file["added_tokens"].([]any)
	for i, token := range added {
		token.(map[string]any)["id"] = len(vocabulary) + i
	}
	data, err := json.Marshal(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func checkAgreement(t *testing.T, file []byte) {
	t.Helper()
	job := struct {
		Tokenizer string
		Texts     []string
		Limits    []int
	}{string(file), slices.Concat(embedtest.Texts(), splices(300)), []int{3, 40, 1 << 20}}
	var want [][][]int32
	embedtest.Python(t, "../testdata/ids.py", job, &want)
	tok, failures := parse(t, file), 0
	for l, limit := range job.Limits {
		for i, text := range job.Texts {
			if got := tok.Encode(text, limit); !slices.Equal(got, want[l][i]) {
				t.Errorf("Encode(%.200q, %d)\n got %.300s\nwant %.300s", text, limit, fmt.Sprint(got), fmt.Sprint(want[l][i]))
				if failures++; failures == 3 {
					t.FailNow()
				}
			}
		}
	}
}

// splices joins random pieces of the sample texts, which puts every kind of character beside every other.
func splices(n int) []string {
	random, samples := rand.New(rand.NewPCG(1, 2)), embedtest.Texts()
	texts := make([]string, n)
	for i := range texts {
		for range 1 + random.IntN(20) {
			sample := []rune(samples[random.IntN(len(samples))])
			sample = sample[random.IntN(len(sample)+1):]
			texts[i] += string(sample[:min(len(sample), random.IntN(8))])
		}
	}
	return texts
}
