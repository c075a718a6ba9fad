package embed_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/codenavi/codenavi/internal/embed"
	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

const (
	tokenizerFile = "tokenizer.json"
	fullFile      = "onnx/model.onnx"
	quantizedFile = "onnx/model_quantized.onnx"
)

// files are the contents of a model's files, by name.
type files map[string]string

func modelDir(cache, model string) string { return filepath.Join(cache, "models", model) }

// defaultPath returns where the tests' cache holds a file of the default model.
func defaultPath(t *testing.T, name string) string {
	t.Helper()
	if name == fullFile {
		return embedtest.FullWeights().Path(t)
	}
	path := filepath.Join(modelDir(embedtest.CacheDir(t), embed.DefaultModel), name)
	if _, err := os.Stat(path); err != nil {
		embedtest.Load(t)
	}
	return path
}

// defaultFiles returns what a CPU needs of the default model.
func defaultFiles(t *testing.T) files {
	return files{tokenizerFile: read(t, defaultPath(t, tokenizerFile)), quantizedFile: read(t, defaultPath(t, quantizedFile))}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

// write puts the files into dir, and returns dir.
func write(t *testing.T, dir string, all files) string {
	t.Helper()
	for name, text := range all {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.WriteFile(path, []byte(text), 0o644))
	}
	return dir
}

// link gives the model in dir the named files of the default model, and returns dir.
func link(t *testing.T, dir string, names ...string) string {
	t.Helper()
	for _, name := range names {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		check(t, os.Symlink(defaultPath(t, name), path))
	}
	return dir
}

func optionsFor(t testing.TB, model string) embed.Options {
	opts := embedtest.Options(t)
	opts.Model = model
	return opts
}

func load(t *testing.T, opts embed.Options) *embed.Model {
	t.Helper()
	m, err := embed.Load(t.Context(), opts)
	check(t, err)
	t.Cleanup(func() { check(t, m.Close()) })
	return m
}

func loadAsForGPU(t *testing.T, opts embed.Options) *embed.Model {
	t.Helper()
	embedtest.Load(t) // for the library
	m, err := embed.OpenAsForGPU(t.Context(), opts)
	check(t, err)
	t.Cleanup(func() { check(t, m.Close()) })
	return m
}

// loadFails checks that Load fails with a message that has all the phrases.
func loadFails(t *testing.T, opts embed.Options, phrases ...string) {
	t.Helper()
	m, err := embed.Load(t.Context(), opts)
	if err == nil {
		t.Fatalf("the model loaded, and closed with %v", m.Close())
	}
	contains(t, err.Error(), phrases...)
}

func contains(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("%q is missing from: %s", phrase, text)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
