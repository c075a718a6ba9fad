package download_test

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/codenavi/codenavi/internal/download"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const content = "the whole file"

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func send(t *testing.T, text string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if _, err := io.WriteString(w, text); err != nil {
			t.Error(err)
		}
	}
}

func target(t *testing.T) download.File {
	return download.File{
		Path:  filepath.Join(t.TempDir(), "file"),
		Label: "label",
		Limit: int64(len(content)),
		Check: download.SHA256(fmt.Sprintf("%x", sha256.Sum256([]byte(content)))),
	}
}

func fetch(ctx context.Context, c download.Client, address string, f download.File) error {
	u, err := download.ParseURL(address)
	if err != nil {
		return err
	}
	return c.Get(ctx, u, "secret", func(resp *http.Response) error { return c.Save(resp, f) })
}

func TestSaveReportsProgress(t *testing.T) {
	var reports []download.Progress
	client, file := download.Client{Progress: func(p download.Progress) { reports = append(reports, p) }}, target(t)
	if err := fetch(t.Context(), client, serve(t, send(t, content)), file); err != nil {
		t.Fatal(err)
	}
	if data, err := os.ReadFile(file.Path); string(data) != content {
		t.Errorf("saved %q, %v", data, err)
	}
	first, last := download.Progress{File: "label", Total: file.Limit}, download.Progress{File: "label", Done: file.Limit, Total: file.Limit}
	if len(reports) < 2 || reports[0] != first || reports[len(reports)-1] != last {
		t.Errorf("reports = %v", reports)
	}
}

func TestFailedDownloadLeavesNothing(t *testing.T) {
	begin := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", fmt.Sprint(len(content)))
		send(t, content[:4])(w, r)
		w.(http.Flusher).Flush()
	}
	for _, c := range []struct {
		name, want string
		stall      time.Duration
		handler    http.HandlerFunc
	}{
		{"cut off", "cut off after 4 bytes", 0, begin},
		{"corrupt", "wrong checksum", 0, send(t, strings.ToUpper(content))},
		{"too large", "larger than", 0, send(t, content+"!")},
		{"missing", "404 Not Found", 0, http.NotFound},
		{"redirect loop", "redirects", 0, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, "/", http.StatusFound) }},
		{"silent", "sent nothing", 50 * time.Millisecond, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }},
		{"stalled", "sent nothing", 50 * time.Millisecond, func(w http.ResponseWriter, r *http.Request) { begin(w, r); <-r.Context().Done() }},
	} {
		t.Run(c.name, func(t *testing.T) {
			file := target(t)
			address := strings.Replace(serve(t, c.handler), "//", "//user:password@", 1)
			err := fetch(t.Context(), download.Client{Stall: c.stall}, address, file)
			if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "password") {
				t.Errorf("error = %v, want %q and no password", err, c.want)
			}
			if left, err := os.ReadDir(filepath.Dir(file.Path)); len(left) > 0 || err != nil {
				t.Errorf("left %v, %v", left, err)
			}
		})
	}
}

func TestTokenStaysWithItsServer(t *testing.T) {
	seen := make(chan string, 3)
	storage := serve(t, func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header.Get("Authorization")
		send(t, content)(w, r)
	})
	hub := serve(t, func(w http.ResponseWriter, r *http.Request) {
		seen <- r.Header.Get("Authorization")
		http.Redirect(w, r, map[string]string{"/": "/moved", "/moved": storage}[r.URL.Path], http.StatusFound)
	})
	if err := fetch(t.Context(), download.Client{}, hub, target(t)); err != nil {
		t.Fatal(err)
	}
	if got, want := [3]string{<-seen, <-seen, <-seen}, [3]string{"Bearer secret", "Bearer secret", ""}; got != want {
		t.Errorf("the hub, the hub again and the storage saw %q, want %q", got, want)
	}
}

func TestParseURL(t *testing.T) {
	for _, address := range []string{"", "mirror.example", "ftp://user:password@mirror.example", "https://user:password@", "http://a b"} {
		if _, err := download.ParseURL(address); err == nil || strings.Contains(err.Error(), "password") {
			t.Errorf("ParseURL(%q): %v", address, err)
		}
	}
}

func TestWaitForALockCanBeCancelled(t *testing.T) {
	dir := t.TempDir()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	err := download.Lock(t.Context(), dir, func() error {
		return download.Lock(ctx, dir, func() error { return errors.New("the lock was taken twice") })
	})
	if !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestEnsureFetchesOnce(t *testing.T) {
	file, fetches, results := target(t), make(chan struct{}, 4), make(chan error)
	for range cap(fetches) {
		go func() {
			results <- download.Ensure(t.Context(), filepath.Dir(file.Path), func() error { return file.Check(file.Path) }, func() error {
				fetches <- struct{}{}
				return download.Write(strings.NewReader(content), file)
			})
		}()
	}
	for range cap(fetches) {
		if err := <-results; err != nil {
			t.Error(err)
		}
	}
	if len(fetches) != 1 {
		t.Errorf("%d fetches", len(fetches))
	}
}
