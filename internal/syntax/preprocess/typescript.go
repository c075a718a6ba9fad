package preprocess

import "bytes"

// TypeScript puts a semicolon before each generic call signature that only a line break parts from the member above it.
// The grammar would read its type parameters as that member's type arguments, and lose the rest of the interface.
func TypeScript(source []byte) *File {
	f := &File{Text: bytes.Clone(source)}
	offset, afterMember := 0, false
	for line := range bytes.Lines(source) {
		code := bytes.TrimLeft(line, " \t")
		if start := offset + len(line) - len(code); afterMember && start > offset && isGenericSignature(source[start:]) {
			f.Text[start-1] = ';'
		}
		offset += len(line)
		if code = withoutComment(code); len(code) > 0 {
			afterMember = mayEndType(code)
		}
	}
	return f
}

// withoutComment judges by the line alone, so it knows the inside of a block comment by its asterisk.
func withoutComment(line []byte) []byte {
	if bytes.HasPrefix(line, []byte("/")) || bytes.HasPrefix(line, []byte("*")) {
		return nil
	}
	line, _, _ = bytes.Cut(line, []byte(" //"))
	return bytes.TrimSpace(line)
}

func mayEndType(code []byte) bool {
	last := code[len(code)-1]
	return isWordByte(last) || bytes.IndexByte([]byte("])}>'\"`"), last) >= 0 && !bytes.HasSuffix(code, []byte("=>"))
}

// isGenericSignature reports whether a text starts with type parameters, and a parenthesis after them.
func isGenericSignature(text []byte) bool {
	const longest = 4096
	if len(text) < 2 || text[0] != '<' || text[1] != '\n' && !isWordByte(text[1]) {
		return false
	}
	depth := 0
	for i, c := range text[:min(len(text), longest)] {
		if c == '<' {
			depth++
		} else if c == '>' && text[i-1] != '=' {
			if depth--; depth == 0 {
				return bytes.HasPrefix(text[i+1:], []byte("("))
			}
		}
	}
	return false
}
