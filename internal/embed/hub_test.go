package embed_test

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/codenavi/codenavi/internal/embed"
	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

const otherModel = "owner/model"

func wantDownloads(t *testing.T, m *mirror, want ...string) {
	t.Helper()
	got, requests := m.downloads()
	slices.Sort(got)
	if !slices.Equal(got, slices.Sorted(slices.Values(want))) || len(want) == 0 && requests > 0 {
		t.Errorf("%d requests downloaded %q, want %q", requests, got, want)
	}
}

func TestFirstUseDownloadsAndLaterUseDoesNot(t *testing.T) {
	m, last := newMirror(t, defaultFiles(t)), map[string]embed.Progress{}
	embedtest.Load(t) // so that the process does not keep a library from a temporary folder
	opts := m.bare(t)
	opts.Progress = func(p embed.Progress) { last[p.File] = p }
	first := load(t, opts).Info()
	wantDownloads(t, m, "wheel", tokenizerFile, quantizedFile)
	if len(last) != 3 || slices.ContainsFunc(slices.Collect(maps.Values(last)), func(p embed.Progress) bool { return p.Done == 0 || p.Done != p.Total }) {
		t.Errorf("the last reports were %v", last)
	}
	if again := load(t, opts).Info(); again != first {
		t.Errorf("%+v, then %+v", first, again)
	}
	wantDownloads(t, m)
}

func TestHandCopiedFilesCauseNoRequest(t *testing.T) {
	m := newMirror(t, nil)
	embedtest.Load(t)
	_, wheel := fetchWheel(t)
	for _, model := range []string{embed.DefaultModel, otherModel} {
		opts := m.bare(t)
		opts.Model = model
		write(t, modelDir(opts.CacheDir, model), defaultFiles(t))
		runtimeDir := filepath.Join(opts.CacheDir, "runtime", filepath.Base(filepath.Dir(embedtest.Library(t))))
		write(t, runtimeDir, files{filepath.Base(wheel): read(t, wheel)})
		load(t, opts)
	}
	wantDownloads(t, m)
}

func TestModelByNameBringsItsSettingsAndNothingElse(t *testing.T) {
	needed := defaultFiles(t)
	maps.Copy(needed, files{
		"modules.json": modules, "1_Pooling/config.json": `{"pooling_mode": "cls"}`, quantizedFile + "_data": "numbers",
		"config_sentence_transformers.json": `{"prompts": {"query": "ask: "}}`,
	})
	offered := files{"model.safetensors": "", fullFile: "", fullFile + "_data": "", "../1_Pooling/config.json": "{}"}
	maps.Copy(offered, needed)
	m := newMirror(t, offered)
	opts := m.options(t, otherModel)
	named, copied := load(t, opts), load(t, optionsFor(t, write(t, t.TempDir(), needed)))
	wantDownloads(t, m, slices.Collect(maps.Keys(needed))...)
	if named.Info().ID != copied.Info().ID || !slices.Equal(query(t, named, question), query(t, copied, question)) {
		t.Error("the model differs by name and from a folder")
	}
	load(t, opts)
	wantDownloads(t, m)
}

func TestFailedDownloadSaysWhyAndCanBeRepeated(t *testing.T) {
	model := defaultFiles(t)
	for _, c := range []struct {
		name, model, part string
		fault             http.HandlerFunc
		says              []string
	}{
		{"401", otherModel, "/hub", refuse(http.StatusUnauthorized), []string{"401 Unauthorized", "set HF_TOKEN"}},
		{"403", "", "/hub", refuse(http.StatusForbidden), []string{"403 Forbidden", "Ask for access", "copy the model's tokenizer.json and " + quantizedFile}},
		{"404", otherModel, "/hub", refuse(http.StatusNotFound), []string{"404 Not Found", "Check the model's name"}},
		{"429", "", "/hub", refuse(http.StatusTooManyRequests), []string{"429", "Try again later"}},
		{"not a hub", otherModel, "/api", send("<html>Sign in</html>"), []string{"did not answer as a model hub does", "HF_ENDPOINT"}},
		{"cut off", "", "/blobs/onnx", cutOff, []string{"cut off", "Check the network"}},
		{"cut off, by name", otherModel, "/blobs/onnx", cutOff, []string{"cut off", "Check the network"}},
		{"corrupt", "", "/blobs/onnx", send("other bytes"), []string{"wrong checksum"}},
		{"corrupt, by name", otherModel, "/blobs/onnx", send("other bytes"), []string{"wrong checksum"}},
		{"not JSON", otherModel, commit + "/tokenizer.json", send("<html>Sign in</html>"), []string{"download tokenizer.json", "parse"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := newMirror(t, model)
			opts := m.options(t, c.model)
			m.failOnce(c.part, c.fault)
			loadFails(t, opts, append(c.says, opts.CacheDir)...)
			load(t, opts)
		})
	}
}

func TestFailedRuntimeDownloadSaysWhy(t *testing.T) {
	for _, c := range []struct {
		part, says string
		fault      http.HandlerFunc
	}{
		{"/simple", "403 Forbidden", refuse(http.StatusForbidden)},
		{"/simple", "does not list", send("<html></html>")},
		{"/wheels", "cut off", cutOff},
		{"/wheels", "wrong checksum", send("other bytes")},
	} {
		m := newMirror(t, nil)
		m.failOnce(c.part, c.fault)
		loadFails(t, m.bare(t), "download ONNX Runtime", c.says, "set package_index", ".whl into")
	}
}

func TestUnreachableHub(t *testing.T) {
	m := newMirror(t, nil)
	m.hub.Close()
	for _, model := range []string{"", otherModel} {
		loadFails(t, m.options(t, model), "connection refused", "set HF_ENDPOINT to a mirror", "or copy the model's")
	}
}

func TestModelWithoutONNXFile(t *testing.T) {
	m := newMirror(t, files{tokenizerFile: "{}", "model.safetensors": ""})
	loadFails(t, m.options(t, otherModel), "it has none of", "optimum-cli export onnx")
	if names, _ := m.downloads(); len(names) > 0 {
		t.Errorf("downloaded %q", names)
	}
}

func TestLoadCanBeCancelled(t *testing.T) {
	m := newMirror(t, defaultFiles(t))
	opts := m.options(t, "")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	m.failOnce("/blobs/onnx", func(w http.ResponseWriter, r *http.Request) {
		w.(http.Flusher).Flush()
		cancel()
		<-r.Context().Done()
	})
	if _, err := embed.Load(ctx, opts); !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	load(t, opts)
}

// flip changes a byte in the middle of a file, where a model has numbers and would still open.
func flip(t *testing.T, path string) {
	t.Helper()
	data := []byte(read(t, path))
	data[len(data)/2] ^= 0xFF
	check(t, os.WriteFile(path, data, 0o644))
}

func TestDamagedDefaultModelIsDownloadedAgain(t *testing.T) {
	m := newMirror(t, defaultFiles(t))
	opts := m.options(t, "")
	flip(t, filepath.Join(write(t, modelDir(opts.CacheDir, embed.DefaultModel), defaultFiles(t)), quantizedFile))
	m.failOnce("/hub", refuse(http.StatusServiceUnavailable))
	loadFails(t, opts, "damaged", quantizedFile, "503")
	load(t, opts)
	wantDownloads(t, m, quantizedFile)
}

func TestDamagedModelByNameIsRefused(t *testing.T) {
	m := newMirror(t, defaultFiles(t))
	opts := m.options(t, otherModel)
	dir := modelDir(opts.CacheDir, otherModel)
	load(t, opts)
	flip(t, filepath.Join(dir, quantizedFile))
	loadFails(t, opts, quantizedFile+" is damaged", "delete "+dir)
	check(t, os.RemoveAll(dir))
	load(t, opts)
}

func TestBadOptions(t *testing.T) {
	m := newMirror(t, nil)
	for says, change := range map[string]func(*embed.Options){
		"no cache folder":                 func(o *embed.Options) { o.CacheDir = "" },
		"use auto, cpu, cuda or webgpu":   func(o *embed.Options) { o.Device = "tpu" },
		"neither a folder nor a name":     func(o *embed.Options) { o.Model = "../missing" },
		"(HF_ENDPOINT): it must be a URL": func(o *embed.Options) { o.Endpoint = "mirror.example" },
		"Set runtime_library":             func(o *embed.Options) { o.Library += ".missing" },
		"Make the cache folder writable":  func(o *embed.Options) { o.CacheDir = o.Library },
	} {
		opts := m.options(t, "")
		change(&opts)
		loadFails(t, opts, says)
	}
	wantDownloads(t, m)
}
