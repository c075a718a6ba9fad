package main

import (
	"context"
	"strings"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A marker is a word that no real file has. It is all letters, so that a search does not split it.
type marker string

const (
	markerPrefix        = "zq"
	branchMarker marker = markerPrefix + "otherbranch"
)

// newMarker returns a different marker for each n, all of one length. The last letter keeps stemming from joining two.
func newMarker(n int) marker {
	word := []byte(markerPrefix)
	for range 6 {
		word, n = append(word, byte('a'+n%26)), n/26
	}
	return marker(append(word, 'x'))
}

// declaration returns a Go function that is named for the marker.
func (m marker) declaration() string { return "\n" + m.signature() + " {}\n" }

// signature is in an answer only if it shows the function. The bare name is not enough, as answers repeat the question.
func (m marker) signature() string { return "func " + string(m) + "()" }

// A question is what a lookup is asked. Searches use text, and read_file uses path.
type question struct{ text, path string }

// A lookup is a way to ask a tool a question.
type lookup struct {
	tool string
	args func(question) map[string]string
}

var (
	grepLookup     = lookup{api.GrepSearch.Name, func(q question) map[string]string { return map[string]string{"pattern": q.text} }}
	symbolLookup   = lookup{api.SymbolSearch.Name, func(q question) map[string]string { return map[string]string{"name": q.text} }}
	semanticLookup = lookup{api.SemanticSearch.Name, func(q question) map[string]string { return map[string]string{"query": q.text} }}
	readLookup     = lookup{api.ReadFile.Name, func(q question) map[string]string { return map[string]string{"path": q.path} }}
)

// ask returns the answer's text.
func (l lookup) ask(ctx context.Context, client *harness.Client, q question) (string, error) {
	reply, err := client.Call(ctx, l.tool, l.args(q))
	return reply.Text, err
}

// hasFreshnessNote reports whether an answer says that the index had not caught up with the disk.
func hasFreshnessNote(answer string) bool {
	return strings.Contains(answer, "this answer may be incomplete or out of date")
}
