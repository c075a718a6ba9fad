package feedback

import (
	"errors"
	"fmt"
	"log/slog"
	"testing"
	"time"

	"github.com/codenavi/codenavi/store"
)

var (
	quiet = slog.New(slog.DiscardHandler)
	noon  = time.Date(2026, 3, 26, 12, 0, 0, 0, time.UTC)
	chunk = Chunk{Root: "/shop", ID: "a"}
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T) *store.Store {
	t.Helper()
	data, err := store.Open(t.TempDir(), quiet)
	must(t, err)
	t.Cleanup(func() { must(t, data.Close()) })
	return data
}

func TestDemotionFollowsTheNetRating(t *testing.T) {
	data := open(t)
	box := NewBox(data, quiet)
	for i, step := range []struct {
		rating, net int
		demoted     bool
	}{{-1, -1, false}, {-1, -2, false}, {-1, -3, true}, {-1, -4, true}, {1, -3, true}, {1, -2, false}} {
		net, err := box.Cast(Vote{Chunk: chunk, Rating: step.rating, At: noon.Add(time.Duration(i) * time.Hour)})
		must(t, err)
		live, reloaded := box.Demoted()[chunk], NewBox(data, quiet).Demoted()[chunk]
		if net != step.net || live != step.demoted || reloaded != step.demoted {
			t.Errorf("vote %d: net %d, demoted %t, and %t once reloaded; want %+v", i, net, live, reloaded, step)
		}
	}
}

func TestRateLimitSlidesAndOutlastsARestart(t *testing.T) {
	data := open(t)
	// wait casts a vote in a new box, and returns how long it is told to wait.
	wait := func(c Chunk, after time.Duration) time.Duration {
		_, err := NewBox(data, quiet).Cast(Vote{Chunk: c, Rating: 1, At: noon.Add(after)})
		if limit, ok := errors.AsType[*LimitError](err); ok {
			return limit.Wait
		}
		must(t, err)
		return 0
	}
	const s = time.Second
	for _, step := range []struct{ after, wait time.Duration }{
		{0, 0}, {10 * s, 0}, {20 * s, 0}, {30 * s, 0}, {40 * s, 0}, {50 * s, 250 * s}, {299 * s, s}, {300 * s, 0}, {301 * s, 9 * s},
	} {
		if got := wait(chunk, step.after); got != step.wait {
			t.Errorf("after %v: wait %v, want %v", step.after, got, step.wait)
		}
	}
	if got := wait(Chunk{Root: "/blog", ID: chunk.ID}, 301*s); got != 0 {
		t.Errorf("another chunk must wait %v", got)
	}
	if got := wait(chunk, -24*time.Hour); got != 0 {
		t.Errorf("with the clock set back: wait %v", got)
	}
}

func TestStatsCutTheirListsButNotTheirCounts(t *testing.T) {
	data := open(t)
	must(t, data.UserData("votes").Write(store.Record{Name: "unreadable", Value: []byte("{")}))
	box := NewBox(data, quiet)
	cast := func(root, id string, rating, times int) {
		for range times {
			at := noon.Add(time.Duration(len(box.standings)) * time.Hour)
			_, err := box.Cast(Vote{Chunk: Chunk{Root: root, ID: id}, Rating: rating, Comment: id, At: at})
			must(t, err)
		}
	}
	cast("/shop", "worst", -1, 3)
	cast("/shop", "best", 1, 2)
	for i := range 12 {
		cast("/shop", fmt.Sprint("good", i), 1, 1)
	}
	cast("/blog", "hidden", -1, 4)

	s, err := box.Stats(func(root string) bool { return root == "/shop" })
	must(t, err)
	got := fmt.Sprintln(s.Votes, s.Up, s.Down, s.Chunks, s.DemotedChunks, len(s.Top), s.Top[0].ChunkID, len(s.Bottom), s.Demoted[0].ChunkID, len(s.Comments), s.Comments[0].Text)
	if want := "17 14 3 14 1 10 best 1 worst 10 good11\n"; got != want {
		t.Errorf("got  %swant %s%+v", got, want, s)
	}
}
