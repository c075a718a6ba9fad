package main

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// A relation is a way to ask the call graph about a symbol, with the tool's default limits.
type relation struct {
	tool, parameter string
	depth           int
	target          float64 // for the median, in milliseconds
	read            func(structured []byte) (dependents, error)
}

var (
	callersRelation = relation{api.FindCallers.Name, "symbol", 1, 5, readCallers}
	relations       = []relation{callersRelation, {api.ImpactAnalysis.Name, "target", 2, 50, readImpact}}
)

// dependents are what an answer says of a symbol's callers.
type dependents struct {
	definitions []api.Definition
	// callers are the qualified names that it lists as resolved, and cut is set if a limit left some out.
	callers []string
	cut     bool
	took    time.Duration
}

func (l relation) ask(ctx context.Context, client *harness.Client, symbol string) (dependents, error) {
	reply, err := client.Call(ctx, l.tool, map[string]any{l.parameter: symbol, "depth": l.depth})
	if err != nil {
		return dependents{}, err
	}
	answer, err := l.read(reply.Structured)
	if err != nil {
		return answer, fmt.Errorf("read the answer of %s: %w", l.tool, err)
	}
	answer.took = reply.Took
	return answer, nil
}

func readCallers(structured []byte) (dependents, error) {
	var result api.CallersResult
	err := json.Unmarshal(structured, &result)
	answer := dependents{definitions: result.Definitions, cut: result.Capped}
	for _, site := range result.CallSites {
		answer.callers = append(answer.callers, site.Caller)
	}
	return answer, err
}

func readImpact(structured []byte) (dependents, error) {
	var result api.Impact
	err := json.Unmarshal(structured, &result)
	answer := dependents{definitions: result.Definitions, cut: result.Capped}
	for _, file := range result.Affected {
		answer.callers, answer.cut = append(answer.callers, file.Via...), answer.cut || file.MoreVia > 0
	}
	return answer, err
}

// callsOf returns how many sites call a subject, if it is among the definitions.
func (d dependents) callsOf(s subject) (calls int, listed bool) {
	i := slices.IndexFunc(d.definitions, func(def api.Definition) bool { return def.File == s.path && def.Qualified == s.qualified() })
	if i < 0 {
		return 0, false
	}
	return d.definitions[i].Calls, true
}

// shows reports whether an answer has a subject's newest caller: by name or, where a limit cut the list, in the count of calls.
func (d dependents) shows(caller marker, s subject) bool {
	calls, _ := d.callsOf(s)
	return d.cut && calls >= s.calls || slices.ContainsFunc(d.callers, func(name string) bool { return strings.HasSuffix(name, string(caller)) })
}
