package tokenizer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/embed/embedtest"
	"github.com/codenavi/codenavi/internal/embed/tokenizer"
)

func TestParseRefusesWhatItWouldGetWrong(t *testing.T) {
	const model = `"model": {"type": "BPE", "vocab": {"a": 0}, "merges": []}`
	for file, want := range map[string]string{
		``:                                 "parse the tokenizer",
		`{}`:                               "vocabulary",
		`{"model": {"type": "WordLevel"}}`: `model "WordLevel"`,
		`{"model": {"type": "WordPiece", "vocab": {}, "unk_token": "?"}}`:                                          "lacks its unknown token",
		`{"model": {"type": "Unigram", "vocab": [["a", 0]], "unk_id": 1}}`:                                         "lacks its unknown token",
		`{"model": {"type": "BPE", "vocab": {"a": 0}, "merges": ["a b"]}}`:                                         "lacks a token of the merge",
		`{"model": {"type": "BPE", "vocab": {}, "dropout": 0.1}}`:                                                  "dropout",
		`{"normalizer": {"type": "Nmt"}, ` + model + `}`:                                                           `normalizer "Nmt"`,
		`{"normalizer": {"type": "Precompiled", "precompiled_charsmap": "/////w=="}, ` + model + `}`:               "damaged",
		`{"normalizer": {"type": "Replace", "pattern": {"Regex": "^a"}}, ` + model + `}`:                           `pattern "^a"`,
		`{"normalizer": {"type": "Replace", "pattern": {"Regex": "a*"}}, ` + model + `}`:                           `pattern "a*"`,
		`{"pre_tokenizer": {"type": "Split", "behavior": "Isolated", "pattern": {"Regex": "\\w"}}, ` + model + `}`: "pattern",
		`{"pre_tokenizer": {"type": "UnicodeScripts"}, ` + model + `}`:                                             "UnicodeScripts",
		`{"post_processor": {"type": "TemplateProcessing", "single": []}, ` + model + `}`:                          "must hold the text once",
	} {
		if _, err := tokenizer.Parse([]byte(file)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%s) = %v, want %q", file, err, want)
		}
	}
}

func TestInvalidBytesCountAsTheReplacementCharacter(t *testing.T) {
	tok := parse(t, read(t, smolLM))
	if got, want := tok.Encode("caf\xe9 au lait", 40), tok.Encode("caf\ufffd au lait", 40); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkEncode(b *testing.B) {
	text := strings.Join(embedtest.Texts()[:6], "\n")
	for name, file := range map[string]embedtest.HubFile{"WordPiece": miniLM, "BPE": smolLM, "Unigram": multilingual} {
		b.Run(name, func(b *testing.B) {
			tok := parse(b, read(b, file))
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				tok.Encode(text, 512)
			}
		})
	}
}
