package preprocess

import "bytes"

// Go hides the insides of function bodies and composite literals, so that an error in one costs no symbol after it.
// Code lacks only the large ones that call nothing, which are tables of data.
func Go(source []byte) *File {
	const largeTable = 16 << 10
	f := &File{Text: bytes.Clone(source), Code: bytes.Clone(source), CodeSuffices: true}
	body, depth := 0, 0 // where the outermost open body starts, and the braces open from there
	for i := 0; i < len(source); i++ {
		switch source[i] {
		case '/', '"', '\'', '`':
			i = lastOfGoLiteral(source, i)
		case '{':
			if depth > 0 {
				depth++
			} else if !opensGoType(source[:i]) {
				body, depth = i+1, 1
			}
		case '}':
			if depth == 1 && i-body > largeTable && bytes.IndexByte(source[body:i], '(') < 0 {
				f.hide(uint32(body), uint32(i))
			} else if depth == 1 {
				blank(f.Text[body:i])
			}
			depth = max(depth-1, 0)
		}
	}
	return f
}

func opensGoType(before []byte) bool {
	before = bytes.TrimRight(before, " \t")
	return bytes.HasSuffix(before, []byte("struct")) || bytes.HasSuffix(before, []byte("interface"))
}

// lastOfGoLiteral returns the last byte of the comment or quoted text that starts at i, or i if none does.
func lastOfGoLiteral(source []byte, i int) int {
	through := func(from int, closer string) int {
		_, rest, _ := bytes.Cut(source[from:], []byte(closer))
		return len(source) - len(rest) - 1
	}
	switch mark := source[i]; {
	case bytes.HasPrefix(source[i:], []byte("//")):
		return through(i, "\n")
	case bytes.HasPrefix(source[i:], []byte("/*")):
		return through(i+2, "*/")
	case mark == '`':
		return through(i+1, "`")
	case mark != '/':
		for i++; i < len(source) && source[i] != mark && source[i] != '\n'; i++ {
			if source[i] == '\\' {
				i++
			}
		}
	}
	return i
}
