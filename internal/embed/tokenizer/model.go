package tokenizer

import (
	"encoding/json"
	"fmt"
)

// modelSpec has the fields of every supported model in tokenizer.json.
type modelSpec struct {
	Type  string          `json:"type"`
	Vocab json.RawMessage `json:"vocab"` // its shape depends on the type

	Unknown      string `json:"unk_token"`
	Continuation string `json:"continuing_subword_prefix"`
	MaxWordRunes int    `json:"max_input_chars_per_word"`

	Merges       []merge `json:"merges"`
	Dropout      float64 `json:"dropout"`
	WordSuffix   string  `json:"end_of_word_suffix"`
	IgnoreMerges bool    `json:"ignore_merges"`
}

// kind returns the model's type, which older files leave to be told from its fields.
func (s *modelSpec) kind() string {
	switch {
	case s.Type != "":
		return s.Type
	case s.Merges != nil:
		return "BPE"
	case s.MaxWordRunes > 0:
		return "WordPiece"
	default:
		return "Unigram"
	}
}

func (s *modelSpec) build(byteLevel bool) (model, error) {
	switch kind := s.kind(); {
	case kind == "WordPiece" && !byteLevel:
		return newWordPiece(s)
	case kind == "BPE" && byteLevel:
		return newBPE(s)
	default:
		return nil, fmt.Errorf("%w with this pre-tokenizer", unsupported("model", kind))
	}
}

func parseVocabulary[V any](s *modelSpec) (V, error) {
	var vocabulary V
	if err := json.Unmarshal(s.Vocab, &vocabulary); err != nil {
		return vocabulary, fmt.Errorf("parse the tokenizer's vocabulary: %w", err)
	}
	return vocabulary, nil
}
