package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/codenavi/codenavi/bench/harness"
)

// searches are the lookups that are answered from the index.
var searches = []lookup{grepLookup, symbolLookup, semanticLookup}

// An editor adds functions to the copies of real files.
type editor struct {
	from, tree harness.Tree
	files      []harness.File
	edits      int // in each series
	serial     int
}

// time makes a series of edits. Each is timed from before the write until find returns.
func (e *editor) time(find func(written marker, path string) error) (timings, error) {
	var t timings
	for i := range e.edits {
		path := e.files[i%len(e.files)].Path
		text, err := os.ReadFile(e.from.Path(path))
		if err != nil {
			return nil, err
		}
		e.serial++
		written := newMarker(e.serial)
		text = append(text, written.declaration()...)

		start := time.Now()
		if err := e.tree.Write(path, text); err != nil {
			return nil, err
		}
		if err := find(written, path); err != nil {
			return nil, fmt.Errorf("after a write to %s: %w", path, err)
		}
		t = append(t, time.Since(start))
	}
	return t, nil
}

// timeTools makes a series for each search, and counts the queries that it had to repeat.
func (e *editor) timeTools(ctx context.Context, client *harness.Client) (byTool map[string]timings, repeats int, err error) {
	byTool = map[string]timings{}
	for _, l := range searches {
		byTool[l.tool], err = e.time(func(written marker, path string) error {
			n, err := askUntil(ctx, client, l.tool, l.args(question{text: string(written)}), written.signature(), path)
			repeats += n
			return err
		})
		if err != nil {
			return nil, 0, err
		}
	}
	return byTool, repeats, nil
}

// askUntil repeats a query until its answer has every wanted text and no freshness note.
func askUntil(ctx context.Context, client *harness.Client, tool string, args map[string]string, wanted ...string) (repeats int, err error) {
	const patience = time.Minute
	for start := time.Now(); ; repeats++ {
		reply, err := client.Call(ctx, tool, args)
		if err != nil {
			return repeats, err
		}
		full := !hasFreshnessNote(reply.Text)
		for _, text := range wanted {
			full = full && strings.Contains(reply.Text, text)
		}
		if full {
			return repeats, nil
		}
		if time.Since(start) > patience {
			return repeats, fmt.Errorf("after %s, %s has given no full answer with %q. The last was: %.1000s", patience, tool, wanted, reply.Text)
		}
	}
}
