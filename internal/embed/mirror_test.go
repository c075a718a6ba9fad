package embed_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/codenavi/codenavi/internal/embed"
	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

const (
	token  = "hf_example"
	commit = "0123456789abcdef0123456789abcdef01234567"
)

// A mirror is a model hub that has the same files under every name, the storage to which it redirects, and a package
// index beside that storage. It fails the test unless the hub, and only the hub, is sent the token.
type mirror struct {
	hub, storage *httptest.Server

	mu       sync.Mutex // guards the fields below
	requests []string   // the paths asked of either server
	faults   map[string]http.HandlerFunc
}

func newMirror(t *testing.T, model files) *mirror {
	t.Helper()
	m := &mirror{faults: map[string]http.HandlerFunc{}}
	project, wheel := fetchWheel(t)
	storage, hub := http.NewServeMux(), http.NewServeMux()
	storage.HandleFunc("/blobs/{file...}", func(w http.ResponseWriter, r *http.Request) { send(model[r.PathValue("file")])(w, r) })
	storage.Handle("/simple/"+project+"/", send(`<a href="old.whl">old</a> <a href="../../wheels/`+filepath.Base(wheel)+`#sha256=0">new</a>`))
	storage.Handle("/wheels/", http.StripPrefix("/wheels", http.FileServer(http.Dir(filepath.Dir(wheel)))))
	hub.HandleFunc("/hub/api/models/{owner}/{name}/revision/{revision}", send(listing(t, model)))
	hub.HandleFunc("/hub/{owner}/{name}/{resolve}/{revision}/{file...}", func(w http.ResponseWriter, r *http.Request) {
		text, ok := model[r.PathValue("file")]
		if !ok || r.PathValue("resolve") != "resolve" || len(r.PathValue("revision")) != len(commit) {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(text))))
		http.Redirect(w, r, m.storage.URL+"/blobs/"+r.PathValue("file"), http.StatusFound)
	})
	m.storage, m.hub = m.serve(t, storage, ""), m.serve(t, hub, "Bearer "+token)
	return m
}

func fetchWheel(t *testing.T) (project, path string) {
	t.Helper()
	opts := embedtest.Options(t)
	project, path, err := embed.FetchWheel(t.Context(), opts.PackageIndex, filepath.Join(opts.CacheDir, "test", "wheels"))
	check(t, err)
	return project, path
}

func listing(t *testing.T, model files) string {
	var siblings []map[string]string
	for name := range model {
		siblings = append(siblings, map[string]string{"rfilename": name})
	}
	data, err := json.Marshal(siblings)
	check(t, err)
	return fmt.Sprintf(`{"sha": %q, "siblings": %s}`, commit, data)
}

func (m *mirror) serve(t *testing.T, handler http.Handler, authorization string) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != authorization {
			t.Errorf("%s was sent the authorization %q", r.URL, got)
		}
		m.route(r.URL.Path, handler).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server
}

func (m *mirror) route(urlPath string, usual http.Handler) http.Handler {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, urlPath)
	for part, fault := range m.faults {
		if strings.Contains(urlPath, part) {
			delete(m.faults, part)
			return fault
		}
	}
	return usual
}

// failOnce lets fault answer the next request whose path contains part.
func (m *mirror) failOnce(part string, fault http.HandlerFunc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.faults[part] = fault
}

// downloads returns the names of the files that the storage was asked for since the last call, and how many requests there were in all.
func (m *mirror) downloads() (names []string, requests int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range m.requests {
		if name, ok := strings.CutPrefix(p, "/blobs/"); ok {
			names = append(names, name)
		} else if path.Ext(p) == ".whl" {
			names = append(names, "wheel")
		}
	}
	requests, m.requests = len(m.requests), nil
	return names, requests
}

// bare returns options that find everything at the mirror, with an empty cache.
func (m *mirror) bare(t *testing.T) embed.Options {
	return embed.Options{Device: "cpu", CacheDir: t.TempDir(), Endpoint: m.hub.URL + "/hub/\n", Token: token + "\n", PackageIndex: m.storage.URL + "/simple"}
}

// options are like bare, but need no runtime from the mirror.
func (m *mirror) options(t *testing.T, model string) embed.Options {
	opts := m.bare(t)
	opts.Model, opts.Library = model, embedtest.Library(t)
	return opts
}

func send(text string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(text))
	}
}

func refuse(status int) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }
}

// cutOff promises a body and sends none of it.
func cutOff(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "1000") }
