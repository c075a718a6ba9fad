package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An addedToken is text that becomes one token wherever it occurs, as "[SEP]" does.
type addedToken struct {
	ID         int32  `json:"id"`
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"` // not inside a longer word
	LStrip     bool   `json:"lstrip"`      // it swallows the white space before it
	RStrip     bool   `json:"rstrip"`      // and after it
	Normalized bool   `json:"normalized"`
}

type addedTokens struct {
	byFirstByte [256][]addedToken // longest first
	spanWords   bool              // some token has a space after a letter
}

func (a *addedTokens) add(token addedToken) {
	if token.Content == "" {
		return
	}
	list := &a.byFirstByte[token.Content[0]]
	i, _ := slices.BinarySearchFunc(*list, token, func(x, y addedToken) int { return len(y.Content) - len(x.Content) })
	*list = slices.Insert(*list, i, token)
	a.spanWords = a.spanWords || strings.Contains(strings.TrimLeft(token.Content, " "), " ")
}

// appendText appends the added tokens in text to ids, leftmost and longest first, and lets plain append what lies
// between them. It stops once there are enough ids.
func (a *addedTokens) appendText(ids []int32, text string, enough int, plain func([]int32, string) []int32) []int32 {
	done := 0
	for i := 0; i < len(text) && len(ids) < enough; {
		token := a.match(text[i:])
		if token == nil {
			i++
			continue
		}
		start, end := i, i+len(token.Content)
		i = end
		if token.SingleWord && touchesWord(text[:start], text[end:]) {
			continue
		}
		if token.LStrip {
			start = len(strings.TrimRightFunc(text[:start], unicode.IsSpace))
		}
		if token.RStrip {
			end = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
		}
		if done < start {
			ids = plain(ids, text[done:start])
		}
		ids, done = append(ids, token.ID), end
	}
	if done < len(text) && len(ids) < enough {
		ids = plain(ids, text[done:])
	}
	return ids
}

func (a *addedTokens) match(text string) *addedToken {
	list := a.byFirstByte[text[0]]
	for i := range list {
		if strings.HasPrefix(text, list[i].Content) {
			return &list[i]
		}
	}
	return nil
}

func touchesWord(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	return isWordRune(last) || isWordRune(first)
}

func isWordRune(r rune) bool {
	return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc)
}
