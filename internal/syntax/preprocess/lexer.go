package preprocess

import (
	"strings"

	"github.com/codenavi/codenavi/internal/outline"
	"github.com/codenavi/codenavi/internal/syntax/lines"
)

// A token is a word, a number, a literal, `::` or one mark. Its text is empty at the end of the file.
type token struct {
	text   string
	start  uint32
	breaks uint32 // the line ends before it, outside comments and not continued
}

func (t token) end() uint32 { return t.start + uint32(len(t.text)) }

func (t token) span() outline.Span { return outline.Span{Start: t.start, End: t.end()} }

func (t token) isWord() bool { return t.text != "" && isWordByte(t.text[0]) && !isDigit(t.text[0]) }

// isCapitals reports whether a word is spelled as macros are, and is too long for a type parameter.
func (t token) isCapitals() bool {
	return len(t.text) > 2 && t.isWord() && t.text == strings.ToUpper(t.text)
}

// mayBeMacro admits, beside capitals, the likes of __init and __nonnull.
func (t token) mayBeMacro() bool { return t.isCapitals() || strings.HasPrefix(t.text, "__") }

type lexer struct {
	text string
	at   int
}

func (l *lexer) next() token {
	breaks := l.skipSpace()
	start := l.at
	switch rest := l.text[start:]; {
	case rest == "":
	case isWordByte(rest[0]):
		l.skipWord()
	case rest[0] == '"' || rest[0] == '\'':
		l.skipQuoted()
	case strings.HasPrefix(rest, "::"):
		l.at += 2
	default:
		l.at++
	}
	return token{text: l.text[start:l.at], start: uint32(start), breaks: breaks}
}

func (l *lexer) skipSpace() (breaks uint32) {
	for l.at < len(l.text) {
		switch rest := l.text[l.at:]; {
		case rest[0] == '\n':
			breaks++
			l.at++
		case lines.IsSpace(rest[0]):
			l.at++
		case rest[0] == '\\' && strings.HasPrefix(strings.TrimLeft(rest[1:], " \t"), "\n"):
			l.skipPast("\n")
		case strings.HasPrefix(rest, "//"):
			comment, _, _ := strings.Cut(rest, "\n")
			l.at += len(strings.TrimSuffix(comment, `\`))
		case strings.HasPrefix(rest, "/*"):
			l.at += 2
			l.skipPast("*/")
		default:
			return breaks
		}
	}
	return breaks
}

// skipWord also skips a number such as 1'000, and a raw string such as R"x(...)x".
func (l *lexer) skipWord() {
	start := l.at
	for l.at < len(l.text) && (isWordByte(l.text[l.at]) || l.text[l.at] == '\'' && isDigit(l.text[start])) {
		l.at++
	}
	if rest, quoted := strings.CutPrefix(l.text[l.at:], `"`); quoted && strings.TrimLeft(l.text[start:l.at], "uU8L") == "R" {
		const longestDelimiter = 16
		if delimiter, _, ok := strings.Cut(rest[:min(len(rest), longestDelimiter+1)], "("); ok {
			l.skipPast(")" + delimiter + `"`)
		}
	}
}

// skipQuoted stops at the end of the line if the quote is never closed, as in `#error don't`.
func (l *lexer) skipQuoted() {
	quote := l.text[l.at]
	for l.at++; l.at < len(l.text) && l.text[l.at] != '\n'; l.at++ {
		if l.text[l.at] == quote {
			l.at++
			return
		}
		if l.text[l.at] == '\\' && l.at+1 < len(l.text) {
			l.at++
		}
	}
}

func (l *lexer) skipPast(mark string) {
	_, rest, _ := strings.Cut(l.text[l.at:], mark)
	l.at = len(l.text) - len(rest)
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func isWordByte(b byte) bool {
	return b == '_' || b == '$' || isDigit(b) || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || b >= 0x80
}
