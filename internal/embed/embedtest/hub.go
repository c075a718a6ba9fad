package embedtest

import (
	"cmp"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/codenavi/codenavi/internal/download"
	"github.com/codenavi/codenavi/internal/embed"
)

// A HubFile is one file of a model on the Hugging Face hub.
type HubFile struct{ Model, Revision, Name, SHA256 string }

// Path returns where the file lies in [CacheDir], and downloads it if need be.
func (f HubFile) Path(t testing.TB) string {
	t.Helper()
	opts := Options(t)
	hub, err := download.ParseURL(cmp.Or(opts.Endpoint, "https://huggingface.co"))
	if err != nil {
		t.Fatalf("HF_ENDPOINT: %v", err)
	}
	dir := filepath.Join(opts.CacheDir, "test", "models", f.Model)
	file := download.File{Path: filepath.Join(dir, f.Name), Limit: 1 << 30, Check: download.SHA256(f.SHA256)}
	err = download.Lock(t.Context(), dir, func() error {
		if file.Check(file.Path) == nil {
			return nil
		}
		var client download.Client
		return client.Get(t.Context(), hub.JoinPath(f.Model, "resolve", f.Revision, f.Name), opts.Token,
			func(resp *http.Response) error { return client.Save(resp, file) })
	})
	if err != nil {
		t.Fatalf("download %s of %s: %v", f.Name, f.Model, err)
	}
	return file.Path
}

// FullWeights returns the default model's unquantized ONNX file, which a GPU runs.
func FullWeights() HubFile {
	return HubFile{
		embed.DefaultModel, "751bff37182d3f1213fa05d7196b954e230abad9",
		"onnx/model.onnx", "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
	}
}
