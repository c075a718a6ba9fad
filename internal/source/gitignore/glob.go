package gitignore

import (
	"errors"
	"strings"
)

// A glob is a compiled pattern, with one segment for each of its slash-separated parts.
type glob []segment

// A segment matches one name of a path or, if deep, any number of them.
type segment struct {
	deep  bool
	atoms []atom
}

// An atom matches any run of bytes, one byte of a set, or one given byte.
type atom struct {
	star    bool
	literal byte
	set     *byteSet
}

func (a atom) accepts(c byte) bool {
	if a.set != nil {
		return a.set.has(c)
	}
	return a.literal == c
}

func compile(pattern string, foldCase bool) (glob, error) {
	var g glob
	for {
		atoms, rest, err := compileName(pattern, foldCase)
		if err != nil {
			return nil, err
		}
		switch name := pattern[:len(pattern)-len(rest)]; {
		case len(name) < 2 || strings.Trim(name, "*") != "":
			g = append(g, segment{atoms: atoms})
		case strings.HasPrefix(rest, "/"):
			g = append(g, segment{deep: true})
		default: // only "**/" may stand for no name at all
			g = append(g, segment{atoms: atoms}, segment{deep: true})
		}
		if rest == "" {
			return g, nil
		}
		_, pattern, _ = strings.Cut(rest, "/")
	}
}

// compileName compiles pattern up to its first slash, escaped or not, outside brackets.
func compileName(pattern string, foldCase bool) (atoms []atom, rest string, err error) {
	for pattern != "" && pattern[0] != '/' && !strings.HasPrefix(pattern, `\/`) {
		a := atom{literal: pattern[0]}
		pattern = pattern[1:]
		switch a.literal {
		case '*':
			a.star, pattern = true, strings.TrimLeft(pattern, "*")
		case '?':
			a.set = new(byteSet).invert()
		case '[':
			if a.set, pattern, err = compileBrackets(pattern, foldCase); err != nil {
				return nil, "", err
			}
		case '\\':
			if pattern == "" {
				return nil, "", errors.New("it ends in a backslash; folders are separated by /")
			}
			a.literal, pattern = pattern[0], pattern[1:]
		}
		if foldCase {
			a.literal = lower(a.literal)
		}
		atoms = append(atoms, a)
	}
	return atoms, pattern, nil
}

// match and matchName go back only to their latest wildcard: whatever an earlier one could still take, the latest can too.
// That bounds the time by the product of the lengths of the pattern and the path.
func (g glob) match(path string) bool {
	if len(g) == 1 {
		return g[0].matchName(path) && !strings.Contains(path, "/")
	}
	next, retry, retryPath := 0, -1, ""
	for path != "" {
		name, rest, _ := strings.Cut(path, "/")
		switch {
		case next < len(g) && g[next].deep:
			next++
			retry, retryPath = next, path
		case next < len(g) && g[next].matchName(name):
			next, path = next+1, rest
		case retry >= 0:
			_, retryPath, _ = strings.Cut(retryPath, "/")
			next, path = retry, retryPath
		default:
			return false
		}
	}
	return next == len(g) || next == len(g)-1 && g[next].deep
}

func (s segment) matchName(name string) bool {
	atoms := s.atoms
	// Most rules are a name or an extension, and are settled by the last byte.
	if n := len(atoms); n == 0 || name == "" || !atoms[n-1].star && !atoms[n-1].accepts(name[len(name)-1]) {
		return false
	}
	next, retry, retryAt := 0, -1, 0
	for at := 0; at < len(name); {
		switch {
		case next < len(atoms) && atoms[next].star:
			next++
			retry, retryAt = next, at
		case next < len(atoms) && atoms[next].accepts(name[at]):
			next, at = next+1, at+1
		case retry >= 0:
			retryAt++
			next, at = retry, retryAt
		default:
			return false
		}
	}
	return next == len(atoms) || next == len(atoms)-1 && atoms[next].star
}
