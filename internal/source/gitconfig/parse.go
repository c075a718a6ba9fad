package gitconfig

import (
	"iter"
	"strings"
)

// A variable is named as `git config --list` prints it: section.subsection.key, in lower case but for the subsection.
type variable struct{ name, value string }

// parse yields the variables of a file in the syntax of git-config(1). Where git would stop at a fault, it reads on.
func parse(text string) iter.Seq[variable] {
	return func(yield func(variable) bool) {
		text := strings.ReplaceAll(text, "\r\n", "\n")
		section := ""
		for {
			if text = strings.TrimLeft(text, " \t\n"); text == "" {
				return
			}
			if text[0] == '[' {
				section, text = cutSection(text[1:])
				continue
			}
			end := strings.IndexAny(text, "= \t\n#;")
			if end < 0 {
				end = len(text)
			}
			key := text[:end]
			v := variable{name: section + "." + strings.ToLower(key), value: "true"}
			if rest, ok := strings.CutPrefix(strings.TrimLeft(text[end:], " \t"), "="); ok {
				v.value, text = cutValue(rest, '\n')
			} else {
				_, text, _ = strings.Cut(text, "\n")
			}
			if key != "" && !yield(v) {
				return
			}
		}
	}
}

func cutSection(text string) (section, rest string) {
	end := strings.IndexAny(text, "] \t\n")
	if end < 0 {
		return "", ""
	}
	section = strings.ToLower(text[:end])
	subsection, rest := cutValue(text[end:], ']')
	if subsection != "" {
		section += "." + subsection
	}
	return section, rest
}

// cutValue unquotes text up to the end of the line, a comment, or a terminator outside quotes.
func cutValue(text string, terminator byte) (value, rest string) {
	var out []byte
	kept := 0 // the length of out without its unquoted trailing blanks
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\n' || c == terminator && !quoted:
			return string(out[:kept]), text[i+1:]
		case (c == '#' || c == ';') && !quoted:
			_, rest, _ = strings.Cut(text[i:], "\n")
			return string(out[:kept]), rest
		case (c == ' ' || c == '\t') && !quoted:
			if len(out) > 0 {
				out = append(out, c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\' && i+1 < len(text):
			i++
			if escape := strings.IndexByte("ntb", text[i]); escape >= 0 {
				out = append(out, "\n\t\b"[escape])
			} else if text[i] != '\n' {
				out = append(out, text[i])
			}
		default:
			out = append(out, c)
		}
		kept = len(out)
	}
	return string(out[:kept]), ""
}
