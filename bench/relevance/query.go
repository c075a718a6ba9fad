// Package relevance reads queries whose right answers are known, and scores rankings against them.
package relevance

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/codenavi/codenavi/internal/api"
)

// A Repo is a repository and its queries.
type Repo struct {
	Name, Language string
	// Root is the folder of the checkout that Labels are asked of. Commits are asked of all of it.
	Root            string
	Labels, Commits []Query
}

// A Query is a question and the places that answer it. Relevant and Secondary ones count the same.
type Query struct {
	Repo      string  `json:"repo,omitempty"` // only in CommitsFile
	Text      string  `json:"query"`
	Relevant  []Place `json:"relevant"`
	Secondary []Place `json:"secondary,omitempty"`
	Kind      string  `json:"category,omitempty"`
	// Commit is the hash of the commit that the query was made from. A query that has Changed lines is located.
	Commit  string  `json:"commit,omitempty"`
	Changed Changes `json:"changed,omitempty"`
}

// Targets returns all the places that answer the query.
func (q Query) Targets() []Place { return append(append([]Place{}, q.Relevant...), q.Secondary...) }

func (q Query) check() error {
	if strings.TrimSpace(q.Text) == "" {
		return errors.New(`"query" is missing or empty`)
	}
	if len(q.Targets()) == 0 {
		return fmt.Errorf(`%q has no target: list the files that answer it in "relevant"`, q.Text)
	}
	for _, t := range q.Targets() {
		if t.Path == "." || t.Path == "" {
			return fmt.Errorf("%q has a target without a path", q.Text)
		}
		if (t.First != 0 || t.Last != 0) && (t.First < 1 || t.Last < t.First) {
			return fmt.Errorf(`%q has the target %s: give "start_line", from 1, and an "end_line" that is no less, or neither`, q.Text, t)
		}
	}
	return q.Changed.check(q.Targets())
}

// A Place is a file, or some lines of one: a target, or a hit.
type Place struct {
	Path string `json:"path"`
	// First and Last are inclusive, and both 0 for the whole file.
	First int `json:"start_line"`
	Last  int `json:"end_line"`
}

// PlaceOf returns where a hit is.
func PlaceOf(hit api.Hit) Place { return Place{hit.File, hit.LineStart, hit.LineEnd} }

type placeObject Place // without the methods

// UnmarshalJSON reads a path, or an object with a path and lines.
func (p *Place) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &p.Path) != nil && json.Unmarshal(data, (*placeObject)(p)) != nil {
		return fmt.Errorf(`%.100s is not a path, or an object with "path", "start_line" and "end_line"`, data)
	}
	p.Path = path.Clean(strings.TrimSpace(p.Path))
	return nil
}

// MarshalJSON writes a whole file as its path.
func (p Place) MarshalJSON() ([]byte, error) {
	if p.Last == 0 {
		return json.Marshal(p.Path)
	}
	return json.Marshal(placeObject(p))
}

func (p Place) String() string {
	if p.First == 0 && p.Last == 0 {
		return p.Path
	}
	return fmt.Sprintf("%s:%d-%d", p.Path, p.First, p.Last)
}
