package diff

import (
	"regexp"
	"strconv"
	"strings"
)

// A label is a --- or +++ line: a path, and perhaps a time or a revision.
type label struct{ path, stamp string }

// spacedStamp matches a stamp whose tab has been turned into spaces.
var spacedStamp = regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d.*|\((revision \d+|working copy|nonexistent)\))$`)

func labelOf(line string) label {
	path, stamp, tabbed := strings.Cut(line[len("--- "):], "\t")
	if at := spacedStamp.FindStringIndex(path); at != nil && !tabbed {
		path, stamp = path[:at[0]], path[at[0]:]
	}
	return label{unquoted(strings.TrimSpace(path)), strings.TrimSpace(stamp)}
}

// isAbsent reports whether a label stands for no file. diff -N dates an absent one to the epoch, in the local time zone.
func (l label) isAbsent(hunks []Hunk, side Side) bool {
	if l.path == "/dev/null" || strings.HasSuffix(l.stamp, "(nonexistent)") {
		return true
	}
	early := strings.HasPrefix(l.stamp, "1970-01-01") || strings.HasPrefix(l.stamp, "1969-12-31") || l.stamp == "(revision 0)"
	return early && len(hunks) == 1 && hunks[0].Skipped[side] == 0 && len(hunks[0].texts(side)) == 0
}

// unquoted undoes the quoting, as in C, that git and GNU diff give to an unusual path.
func unquoted(path string) string {
	if !strings.HasPrefix(path, `"`) {
		return path
	} else if plain, err := strconv.Unquote(path); err == nil {
		return plain
	}
	return path
}

// longestNames is the room for two paths with every byte escaped. It bounds the search for the space between them.
const longestNames = 2 * 4 * 4096

// sharedPath returns the path that a diff --git line gives twice, with or without prefixes. Spaces in it are not quoted.
func sharedPath(names string) (string, bool) {
	for i := 0; i < len(names) && len(names) <= longestNames; i++ {
		if names[i] != ' ' || names[0] == '"' && names[i-1] != '"' {
			continue
		}
		before, after := unquoted(names[:i]), unquoted(names[i+1:])
		if before == after {
			return before, before != ""
		}
		_, before, _ = strings.Cut(before, "/")
		if _, after, _ = strings.Cut(after, "/"); before == after && before != "" {
			return before, true
		}
	}
	return "", false
}

// splitNames makes what it can of a diff --git line that gives two paths, as it does for files outside a repository.
func splitNames(names string) (before, after string) {
	before, after, ok := strings.Cut(names, " b/")
	if !ok {
		before, after, _ = strings.Cut(names, " ")
	}
	return unquoted(before), unquoted(after)
}
