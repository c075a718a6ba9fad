// Package fuzzy compares what people type with the names that they mean: with typos, or cut down to initials.
// It is made to be called for every name of a codebase, and allocates nothing for each.
package fuzzy

// Tolerance returns how many typos a text may have and still be taken for a name.
func Tolerance(typed string) int {
	switch {
	case len(typed) < 3:
		return 0
	case len(typed) < 9:
		return 1
	}
	return 2
}

// Typos returns how many typos lie between two texts, or most+1 if that is more than most. A typo is a byte
// that is missing, extra or wrong, or two neighbours swapped. The work grows as 4 to the power of most.
func Typos(a, b string, most int) int {
	if len(a)-len(b) > most || len(b)-len(a) > most {
		return most + 1
	}
	a, b = afterCommonPrefix(a, b)
	if a == "" || b == "" {
		return len(a) + len(b)
	} else if most == 0 {
		return 1
	}
	rest := min(Typos(a[1:], b[1:], most-1), Typos(a[1:], b, most-1), Typos(a, b[1:], most-1))
	if startSwapped(a, b) {
		rest = min(rest, Typos(a[2:], b[2:], most-1))
	}
	return 1 + rest
}

// StartsNearly reports whether a name starts with typed, but for one typo at most.
func StartsNearly(name, typed string) bool {
	if len(name) > 2 && len(typed) > 2 && name[1] != typed[1] && name[0] != typed[0] && name[1] != typed[0] && name[0] != typed[1] {
		return false // as for most names
	}
	name, typed = afterCommonPrefix(name, typed)
	if name == "" || typed == "" {
		return len(typed) <= 1
	}
	return starts(name[1:], typed[1:]) || starts(name[1:], typed) || starts(name, typed[1:]) ||
		startSwapped(name, typed) && starts(name[2:], typed[2:])
}

func starts(name, prefix string) bool {
	_, rest := afterCommonPrefix(name, prefix)
	return rest == ""
}

func afterCommonPrefix(a, b string) (restOfA, restOfB string) {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[n:], b[n:]
}

func startSwapped(a, b string) bool {
	return len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
}

// InOrder reports whether a name has all the bytes of typed in their order, with or without gaps.
func InOrder(name, typed string) bool {
	for i := 0; i < len(name) && typed != ""; i++ {
		if name[i] == typed[0] {
			typed = typed[1:]
		}
	}
	return typed == ""
}
