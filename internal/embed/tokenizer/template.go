package tokenizer

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// A template is the special tokens that surround a text.
type template struct{ before, after []int32 }

// templateSpec has the fields of every supported post-processor in tokenizer.json.
type templateSpec struct {
	Type       string          `json:"type"`
	Processors []*templateSpec `json:"processors"`

	Start pair[int32] `json:"cls"`
	End   pair[int32] `json:"sep"`

	Single        []templateItem `json:"single"`
	Pair          []templateItem `json:"pair"`
	SpecialTokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

// A templateItem has one of its fields set.
type templateItem struct{ SpecialToken, Sequence *templatePart }

type templatePart struct {
	Name   string `json:"id"`
	TypeID int32  `json:"type_id"`
}

// A pair is a token and a number, which tokenizer.json writes as an array of two.
type pair[N any] struct {
	token  string
	number N
}

func (p *pair[N]) UnmarshalJSON(data []byte) error {
	return json.Unmarshal(data, &[2]any{&p.token, &p.number})
}

func (s *templateSpec) build() (template, error) {
	if s == nil {
		return template{}, nil
	}
	switch s.Type {
	case "ByteLevel": // it only adjusts offsets
		return template{}, nil
	case "BertProcessing", "RobertaProcessing":
		return template{[]int32{s.Start.number}, []int32{s.End.number}}, nil
	case "TemplateProcessing":
		return s.single()
	case "Sequence":
		var t template
		for _, spec := range s.Processors {
			outer, err := spec.build()
			if err != nil {
				return template{}, err
			}
			t = template{slices.Concat(outer.before, t.before), slices.Concat(t.after, outer.after)}
		}
		return t, nil
	default:
		return template{}, unsupported("post-processor", s.Type)
	}
}

func (s *templateSpec) single() (template, error) {
	var t template
	side, texts := &t.before, 0
	for _, item := range s.Single {
		part := item.SpecialToken
		if part == nil {
			part, side, texts = item.Sequence, &t.after, texts+1
		} else if special, ok := s.SpecialTokens[part.Name]; ok {
			*side = append(*side, special.IDs...)
		} else {
			return template{}, fmt.Errorf("the tokenizer's template uses the undefined token %q", part.Name)
		}
		if part == nil || part.TypeID != 0 {
			return template{}, unsupported("post-processor", "TemplateProcessing with token types")
		}
	}
	if texts != 1 {
		return template{}, errors.New("the tokenizer's template must hold the text once")
	}
	return t, nil
}
