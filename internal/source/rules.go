package source

import (
	"fmt"
	"strings"

	"github.com/codenavi/codenavi/internal/source/gitignore"
)

const (
	gitName       = ".git"
	gitignoreName = ".gitignore"
	ownIgnoreName = ".codenaviignore"
)

// rules is an immutable chain of ignore files, from the one that takes precedence outwards. nil is the empty chain.
type rules struct {
	list   *gitignore.List
	origin string // the file's name, for users
	outer  *rules

	// A path in the tree becomes relative to the file's folder by losing the first strip bytes and gaining prefix.
	// Only files that apply from above the root have a prefix.
	strip  int
	prefix string
}

// with returns the chain with one more file in front, which applies from the folder dir of the tree.
func (r *rules) with(text, origin, dir string, foldCase bool) *rules {
	if text == "" {
		return r
	}
	return &rules{list: gitignore.Parse(text, foldCase), origin: origin, outer: r, strip: len(asPrefix(dir))}
}

// descend returns the chain as it applies to paths that are relative to the folder name, one level down.
func (r *rules) descend(name string) *rules {
	if r == nil {
		return nil
	}
	return &rules{list: r.list, origin: r.origin, outer: r.outer.descend(name), prefix: r.prefix + name + "/"}
}

// skip returns a Skip with the given reason if the chain leaves out rel itself, whatever it says of the folders above.
func (r *rules) skip(rel string, isDir bool, reason Reason) Skip {
	for ; r != nil; r = r.outer {
		rule := r.list.Match(r.prefix+rel[r.strip:], isDir)
		if rule == nil {
			continue
		}
		if rule.Negated {
			break
		}
		return Skip{reason, strings.ToValidUTF8(fmt.Sprintf("%s:%d: %s", r.origin, rule.Line, rule.Text), "\uFFFD")}
	}
	return Skip{}
}
