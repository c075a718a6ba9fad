package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/codenavi/codenavi/bench/oracle"
)

//go:embed testdata/graph.json
var builtInGraphRepos []byte

// A graphRepo is a repository whose calls are scored.
type graphRepo struct {
	Name   string `json:"name"`
	GitHub string `json:"github"`
	Commit string `json:"commit"`
	// HeldOut marks one whose faults are not to be looked at, so that its score shows what tuning is worth elsewhere.
	HeldOut bool `json:"held_out"`
	// Under is a prefix of the paths whose calls are scored. The whole repository is indexed, and may be called.
	Under string `json:"under"`
	oracle.Project
}

// chosenRepos returns the repositories of -table that -held-out and -repos choose.
func (g graphRun) chosenRepos() (repos []graphRepo, err error) {
	text := builtInGraphRepos
	if g.table != "" {
		text, err = os.ReadFile(g.table)
	}
	if err == nil {
		err = json.Unmarshal(text, &repos)
	}
	if err != nil {
		return nil, fmt.Errorf("-table: %w", err)
	}
	repos = slices.DeleteFunc(repos, func(r graphRepo) bool { return r.HeldOut != g.heldOut })
	names := strings.Fields(strings.ReplaceAll(g.repos, ",", " "))
	for _, name := range names {
		if !slices.ContainsFunc(repos, func(r graphRepo) bool { return r.isAmong(name) }) {
			return nil, fmt.Errorf("-repos: with -held-out=%t, the table has no repository or language %q", g.heldOut, name)
		}
	}
	if len(repos) == 0 {
		return nil, fmt.Errorf("with -held-out=%t, the table has no repository", g.heldOut)
	}
	return slices.DeleteFunc(repos, func(r graphRepo) bool { return len(names) > 0 && !r.isAmong(names...) }), nil
}

func (r graphRepo) isAmong(names ...string) bool {
	return slices.Contains(names, r.Name) || slices.Contains(names, r.Language)
}
