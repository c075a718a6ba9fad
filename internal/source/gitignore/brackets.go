package gitignore

import (
	"errors"
	"fmt"
	"strings"
)

type byteSet [4]uint64

func (s *byteSet) has(c byte) bool { return s[c/64]&(1<<(c%64)) != 0 }

func (s *byteSet) addRange(first, last byte, foldCase bool) {
	for i := int(first); i <= int(last); i++ {
		c := byte(i)
		if foldCase {
			c = lower(c)
		}
		s[c/64] |= 1 << (c % 64)
	}
}

func (s *byteSet) invert() *byteSet {
	for i := range s {
		s[i] = ^s[i]
	}
	return s
}

// namedClasses gives each [:class:] as pairs of first and last bytes.
var namedClasses = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "  \t\t", "cntrl": "\x00\x1f\x7f\x7f", "digit": "09", "graph": "!~",
	"lower": "az", "print": " ~", "punct": "!/:@[`{~", "space": "  \t\n\r\r", "upper": "AZ", "xdigit": "09AFaf",
}

var errUnclosed = errors.New(`a [ is not closed; write \[ to match the bracket itself`)

// compileBrackets compiles the text after a "[", and returns what follows its "]".
func compileBrackets(pattern string, foldCase bool) (set *byteSet, rest string, err error) {
	negated := strings.HasPrefix(pattern, "!") || strings.HasPrefix(pattern, "^")
	if negated {
		pattern = pattern[1:]
	}
	set = new(byteSet)
	for first := true; first || !strings.HasPrefix(pattern, "]"); first = false {
		if name, after, ok := cutClassName(pattern); ok {
			ranges, known := namedClasses[name]
			if !known {
				return nil, "", fmt.Errorf("[:%s:] is not a class of characters", name)
			}
			for i := 0; i < len(ranges); i += 2 {
				set.addRange(ranges[i], ranges[i+1], foldCase)
			}
			pattern = after
			continue
		}
		var low, high byte
		if low, pattern, err = cutByte(pattern); err != nil {
			return nil, "", err
		}
		if len(pattern) > 1 && pattern[0] == '-' && pattern[1] != ']' {
			if high, pattern, err = cutByte(pattern[1:]); err != nil {
				return nil, "", err
			}
		}
		set.addRange(low, max(low, high), foldCase) // in git, a backward range still matches its first byte
	}
	if negated {
		set.invert()
	}
	return set, pattern[1:], nil
}

func cutClassName(pattern string) (name, rest string, ok bool) {
	const longest = 64 // far above any class's name; it keeps a line of "[:[:[:" from being searched again and again
	if !strings.HasPrefix(pattern, "[:") {
		return "", "", false
	}
	end := strings.IndexByte(pattern[:min(len(pattern), longest)], ']')
	if end < 3 || pattern[end-1] != ':' {
		return "", "", false
	}
	return pattern[2 : end-1], pattern[end+1:], true
}

func cutByte(pattern string) (c byte, rest string, err error) {
	pattern = strings.TrimPrefix(pattern, `\`)
	if pattern == "" {
		return 0, "", errUnclosed
	}
	return pattern[0], pattern[1:], nil
}
