package model_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/codenavi/codenavi/internal/api"
	"github.com/codenavi/codenavi/internal/config"
	"github.com/codenavi/codenavi/internal/embed"
	"github.com/codenavi/codenavi/internal/embed/embedtest"
	"github.com/codenavi/codenavi/internal/model"
)

func checkState(t *testing.T, l *model.Loader, want api.ModelState) {
	t.Helper()
	status, err := l.Status()
	if status.State != want || (err != nil) != (want == api.ModelFailed) || (l.Model() != nil) != (want == api.ModelLoaded) {
		t.Fatalf("want a model that is %s, got %+v and the error %v", want, status, err)
	}
}

func TestModelThatIsOff(t *testing.T) {
	l := model.NewLoader(embed.Options{Model: config.NoModel})
	if l.Load(t.Context()) != nil {
		t.Error("a model was loaded")
	}
	checkState(t, l, api.ModelOff)
}

func TestLoadTriesAgain(t *testing.T) {
	embedtest.Load(t) // fills the cache
	opts := embedtest.Options(t)
	opts.CacheDir = filepath.Join(t.TempDir(), "cache")
	if err := os.WriteFile(opts.CacheDir, nil, 0o600); err != nil { // in the folder's way
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		l, loaded := model.NewLoader(opts), make(chan *embed.Model)
		checkState(t, l, api.ModelLoading)

		ctx, cancel := context.WithCancel(t.Context())
		go func() { loaded <- l.Load(ctx) }()
		synctest.Wait()
		checkState(t, l, api.ModelFailed)
		if cancel(); <-loaded != nil {
			t.Fatal("a cancelled load gave a model")
		}

		go func() { loaded <- l.Load(t.Context()) }()
		synctest.Wait()
		if err := os.Remove(opts.CacheDir); err != nil {
			t.Fatal(err)
		} else if err := os.Symlink(embedtest.CacheDir(t), opts.CacheDir); err != nil {
			t.Fatal(err)
		}
		if <-loaded == nil {
			t.Fatal("the next try gave no model")
		}
		checkState(t, l, api.ModelLoaded)
		if err := l.Close(); err != nil {
			t.Error(err)
		}
	})
}

func TestRerankerIsOffUnlessNamed(t *testing.T) {
	for _, name := range []string{"", " ", config.NoModel} {
		l := model.NewRerankerLoader(embed.Options{Model: name})
		status, _ := l.Status()
		if err := errors.Join(l.Wait(t.Context()), l.Close()); err != nil || l.Load(t.Context()) != nil || status.State != api.ModelOff {
			t.Errorf("%q: %+v, %v", name, status, err)
		}
	}
}

// startReranker loads the named reranker in the background, until the test ends.
func startReranker(t *testing.T, name string) *model.RerankerLoader {
	opts := embedtest.Options(t)
	opts.Model = name
	l := model.NewRerankerLoader(opts)
	var loading sync.WaitGroup
	loading.Go(func() { l.Load(t.Context()) })
	t.Cleanup(func() {
		loading.Wait()
		if err := l.Close(); err != nil {
			t.Error(err)
		}
	})
	return l
}

func TestWaitEndsWithTheLoad(t *testing.T) {
	l := startReranker(t, embedtest.RerankerDir(t))
	if err := l.Wait(t.Context()); err != nil {
		t.Fatal(err)
	}
	if status, _ := l.Status(); status.State != api.ModelLoaded || l.Model() == nil {
		t.Errorf("the reranker is %+v", status)
	}
}

func TestWaitGivesTheCauseOfAFailure(t *testing.T) {
	l := startReranker(t, embed.DefaultModel)
	if err := l.Wait(t.Context()); err == nil || !strings.Contains(err.Error(), "not a cross-encoder") {
		t.Errorf("Wait() = %v", err)
	}
}

func TestWaitEndsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := model.NewLoader(embed.Options{}).Wait(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("Wait() = %v", err)
	}
}
