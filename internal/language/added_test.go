package language

import (
	"slices"
	"testing"
)

func TestExtend(t *testing.T) {
	t.Cleanup(func() { Extend(nil) })
	Extend(map[ID][]string{"matlab": {"m"}, "teal": {".TL", " *.teal ", ""}})
	for path, want := range map[string]ID{"a.tl": "teal", "A.Teal": "teal", "a.m": "matlab", "a.mm": "objectivec", "a": Unknown} {
		if got := Detect(path, nil); got != want {
			t.Errorf("Detect(%q) = %s, want %s", path, got, want)
		}
	}
	if !slices.Contains(All(), "teal") {
		t.Error("All lacks the added language")
	}
	Extend(nil)
	if got := Detect("a.m", nil); got != "objectivec" {
		t.Errorf("with nothing added, a.m is %s", got)
	}
}
