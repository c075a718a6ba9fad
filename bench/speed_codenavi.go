package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/codenavi/codenavi/bench/harness"
	"github.com/codenavi/codenavi/internal/api"
)

// fetchModel has a daemon with no codebase load the model, which it downloads if need be.
func (s speedRun) fetchModel(ctx context.Context) error {
	s.progress.Print("CodeNavi: getting its model")
	d, err := harness.Setup{Bin: s.bin, Home: filepath.Join(s.scratch, "empty")}.Start()
	if err != nil {
		return err
	}
	defer d.Kill()
	if _, err := d.WaitSearchable(ctx); err != nil {
		return err
	}
	return d.WaitModel(ctx)
}

func (s speedRun) measureCodeNavi(ctx context.Context) (m speeds, err error) {
	if err := harness.Preload(s.root); err != nil {
		return m, err
	}
	setup := harness.Setup{Bin: s.bin, Home: filepath.Join(s.scratch, "codenavi"), Args: []string{"corpus=" + s.root}}
	first := s.coldStart
	if s.data != "" {
		if setup.Data, err = filepath.Abs(s.data); err != nil {
			return m, err
		} else if _, err := os.Stat(setup.Data); err == nil {
			first = s.warmStart
		}
	}
	if err := first(ctx, setup, &m); err != nil {
		return m, err
	}
	if m.disk, err = harness.DiskUsage(setup.DataDir()); err != nil {
		return m, err
	}
	err = s.restart(ctx, setup, &m)
	return m, err
}

func (s speedRun) coldStart(ctx context.Context, setup harness.Setup, m *speeds) error {
	s.progress.Print("CodeNavi: indexing ", s.root)
	d, err := setup.Start()
	if err != nil {
		return err
	}
	defer d.Kill()
	if m.searchable, err = d.WaitSearchable(ctx); err != nil {
		return err
	}
	s.progress.Print("CodeNavi: searchable after ", seconds(m.searchable))
	client, err := d.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()

	// The vectors are timed on the side, because those of a small folder are done before its memory has settled.
	group, filling := errgroup.WithContext(ctx)
	group.Go(func() error { return s.whileFilling(filling, d, client, m) })
	if !s.skipVectors {
		group.Go(func() (err error) {
			m.embedded, err = d.WaitVectors(filling)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return s.finish(ctx, d, client, m)
}

// warmStart measures the answers of a daemon whose index was kept.
func (s speedRun) warmStart(ctx context.Context, setup harness.Setup, m *speeds) error {
	d, err := setup.Start()
	if err != nil {
		return err
	}
	defer d.Kill()
	if _, err := awaitService(ctx, d); err != nil {
		return err
	}
	client, err := d.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	if !s.skipVectors {
		if _, err := d.WaitVectors(ctx); err != nil {
			return err
		}
	}
	return s.finish(ctx, d, client, m)
}

// finish times a daemon that has been waited for, and stops it.
func (s speedRun) finish(ctx context.Context, d *harness.Daemon, client *harness.Client, m *speeds) error {
	if !s.skipVectors {
		if err := s.withVectors(ctx, d, client, m); err != nil {
			return err
		}
	}
	if err := s.lookUps(ctx, d, client, m); err != nil {
		return err
	}
	return d.Stop(ctx)
}

// whileFilling measures a daemon that has just become searchable.
func (s speedRun) whileFilling(ctx context.Context, d *harness.Daemon, client *harness.Client, m *speeds) (err error) {
	if err := d.WaitModel(ctx); err != nil {
		return err
	}
	m.searchFilling, err = repeat(s.rounds, queries, searchWith(ctx, client, someVectors))
	if err != nil && !errors.Is(err, errVectorsDone) {
		return err
	}
	if err := harness.Pause(ctx, s.settle); err != nil {
		return err
	}
	if m.searchableMemory, err = d.Memory(); err != nil {
		return err
	}
	s.progress.Printf("CodeNavi: %s resident, %s a search while vectors fill",
		megabytes(m.searchableMemory.Now), milliseconds(m.searchFilling.median()))
	return nil
}

// withVectors measures a daemon that has all its vectors.
func (s speedRun) withVectors(ctx context.Context, d *harness.Daemon, client *harness.Client, m *speeds) (err error) {
	s.progress.Print("CodeNavi: all vectors after ", seconds(time.Since(d.Started)))
	if err := harness.Pause(ctx, s.settle); err != nil {
		return err
	}
	if m.search, err = repeat(s.rounds, queries, searchWith(ctx, client, allVectors)); err != nil {
		return err
	}
	m.embeddedMemory, err = d.Memory()
	return err
}

// lookUps describes the index and times the tools that need no vectors.
func (s speedRun) lookUps(ctx context.Context, d *harness.Daemon, client *harness.Client, m *speeds) error {
	status, err := d.Status(ctx)
	if err != nil {
		return err
	}
	codebase := status.Codebases[0]
	m.text = int64(codebase.Bytes)
	m.about = fmt.Sprintf("version %s, with %s on %s; it indexed %d files (%s) as %d chunks, of which %d had vectors when it stopped",
		status.Version, status.Model.Name, status.Model.Device, codebase.Files, megabytes(m.text), codebase.Chunks, codebase.Vectors)
	files, err := harness.Tree(s.root).Files()
	if err != nil {
		return err
	}
	if files, err = readable(ctx, client, spread(files, 40)); err != nil {
		return err
	}

	callWith := func(tool, param string) func(string) (time.Duration, error) {
		return func(value string) (time.Duration, error) {
			reply, err := client.Call(ctx, tool, map[string]string{param: value})
			return reply.Took, err
		}
	}
	if m.grep, err = repeat(s.rounds, patterns, callWith(api.GrepSearch.Name, "pattern")); err != nil {
		return err
	}
	if m.symbol, err = repeat(s.rounds, symbols, callWith(api.SymbolSearch.Name, "name")); err != nil {
		return err
	}
	m.read, err = repeat(s.rounds, files, func(f harness.File) (time.Duration, error) { return callWith(api.ReadFile.Name, "path")(f.Path) })
	return err
}

func (s speedRun) restart(ctx context.Context, setup harness.Setup, m *speeds) error {
	s.progress.Print("CodeNavi: restarting")
	d, err := setup.Start()
	if err != nil {
		return err
	}
	defer d.Kill()
	if _, err := d.WaitSearchable(ctx); err != nil {
		return err
	}
	client, err := d.Connect(ctx)
	if err != nil {
		return err
	}
	defer client.Close()
	if _, _, err := client.Search(ctx, queries[0]); err != nil {
		return err
	}
	m.firstAnswer = time.Since(d.Started)
	if !s.skipVectors {
		if m.restored, err = d.WaitVectors(ctx); err != nil {
			return err
		}
		if _, err := searchWith(ctx, client, allVectors)(queries[0]); err != nil {
			return err
		}
	}
	return d.Stop(ctx)
}

// searchWith returns a function that times a query, and fails unless the notes of its answer pass a check.
func searchWith(ctx context.Context, client *harness.Client, check func(notes []string) error) func(string) (time.Duration, error) {
	return func(query string) (time.Duration, error) {
		result, took, err := client.Search(ctx, query)
		if err == nil {
			err = check(result.Notes)
		}
		return took, err
	}
}

var errVectorsDone = errors.New("the vectors are done")

// allVectors accepts an answer for which the query and every chunk had a vector.
func allVectors(notes []string) error { return refuse(notes, "keywords alone") }

// someVectors accepts an answer for which the query had a vector, and some chunks did not.
func someVectors(notes []string) error {
	if allVectors(notes) == nil {
		return errVectorsDone
	}
	return refuse(notes, "ranked by keywords alone")
}

func refuse(notes []string, phrase string) error {
	if i := slices.IndexFunc(notes, func(note string) bool { return strings.Contains(note, phrase) }); i >= 0 {
		return fmt.Errorf("semantic_search cannot be timed, since its answer says: %s", notes[i])
	}
	return nil
}
