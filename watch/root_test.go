package watch

import (
	"os"
	"testing"
)

func TestRootVanishesAndReturns(t *testing.T) {
	for name, vanish := range map[string]func(*tree){
		"removed":          func(tr *tree) { tr.remove("") },
		"moved":            func(tr *tree) { tr.move("", "../moved") },
		"its parent moved": func(tr *tree) { tr.move("..", "../../moved") },
		"removed while open": func(tr *tree) {
			open, err := os.Open(tr.dir)
			must(tr.t, err)
			tr.t.Cleanup(func() { must(tr.t, open.Close()) })
			tr.remove("")
		},
	} {
		for when, noticed := range map[string]bool{"later": true, "at once": false} {
			t.Run(name+", back "+when, func(t *testing.T) {
				tr := newTree(t, Options{}, "a/f")
				vanish(tr)
				if noticed {
					tr.expect("")
					tr.expect()
					expectWatches(t, 1)
				}
				tr.write("a/f")
				tr.expect("")
				tr.write("a/f", "g")
				tr.expect("a/f", "g")
			})
		}
	}
}

// The caller finds no root, and so adds nothing. The same folder is back before the Watcher looks again.
func TestRootIsAwayOnlyWhileTheCallerLooks(t *testing.T) {
	tr := newTree(t, Options{})
	tr.move("", "../away")
	tr.move("../away", "")
	tr.sync()
	tr.Take()

	tr.move("", "../away")
	tr.scan(tr.dir)
	tr.move("../away", "")
	tr.expect("")
}

func TestRootIsALink(t *testing.T) {
	base := treeAt(t, t.TempDir(), "one/f", "two/f")
	must(t, os.Symlink("one", base.path("link")))
	tr := treeAt(t, base.path("link")).open(Options{})
	base.write("one/f")
	tr.expect("f")

	base.remove("link")
	must(t, os.Symlink("two", base.path("link")))
	tr.expect("")
	base.write("one/f", "two/g")
	tr.expect("g")
}
