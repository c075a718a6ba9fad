package tokenizer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

func TestPairsAgreeWithHuggingFace(t *testing.T) {
	const bert = `{"type": "BertProcessing", "cls": ["<0x01>", 2], "sep": ["<0x02>", 3]}`
	for name, file := range map[string][]byte{
		"a template": read(t, miniLM),
		"RoBERTa":    read(t, roberta),
		"BERT":       withStages(t, []byte(`{"post_processor": {"type": "Sequence", "processors": [`+bert+`]}}`)),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkPairAgreement(t, file)
		})
	}
}

func checkPairAgreement(t *testing.T, file []byte) {
	t.Helper()
	job := struct {
		Tokenizer string
		Pairs     [][2]string
		Limits    []int
	}{Tokenizer: string(file), Limits: []int{15, 16, 192}}
	texts := append(splices(4), "", embedtest.Texts()[0])
	for _, words := range []int{1, 5, 6, 7, 12, 13, 14, 100, 300, 301} { // around half of each limit's room, and all of it
		texts = append(texts, strings.Repeat(" pool", words))
	}
	for _, first := range texts {
		for _, second := range texts {
			job.Pairs = append(job.Pairs, [2]string{first, second})
		}
	}
	var want [][][2][]int32
	embedtest.Python(t, "../testdata/pairs.py", job, &want)
	tok := parse(t, file)
	for l, limit := range job.Limits {
		for i, pair := range job.Pairs {
			if ids, types := tok.EncodePair(pair[0], pair[1], limit); !slices.Equal(ids, want[l][i][0]) || !slices.Equal(types, want[l][i][1]) {
				t.Fatalf("EncodePair(%.200q, %.200q, %d)\n got %v %v\nwant %v", pair[0], pair[1], limit, ids, types, want[l][i])
			}
		}
	}
}
