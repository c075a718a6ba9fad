package embedtest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/codenavi/codenavi/internal/download"
)

// RerankerDir returns a folder in [CacheDir] that holds cross-encoder/ms-marco-MiniLM-L6-v2, with ONNX files for a CPU
// and a GPU. They are exported once from its safetensors, because some mirrors of the hub carry nothing else.
func RerankerDir(t testing.TB) string {
	t.Helper()
	published := func(name, sum string) string {
		return HubFile{"cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a", name, sum}.Path(t)
	}
	_, here, _, _ := runtime.Caller(0)
	script := filepath.Join(filepath.Dir(here), "..", "testdata", "export.py")
	sum, err := download.Sum(script)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(CacheDir(t), "test", "reranker-"+sum[:12])
	tokenizer := filepath.Join(dir, "tokenizer.json") // made last, so a folder that has it is complete
	err = download.Lock(t.Context(), dir, func() error {
		if exists(tokenizer) {
			return nil
		}
		Python(t, script, struct{ Config, Weights, Folder string }{
			published("config.json", "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc"),
			published("model.safetensors", "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae"),
			filepath.Join(dir, "onnx"),
		}, new(struct{}))
		return os.Link(published("tokenizer.json", "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66"), tokenizer)
	})
	if err != nil {
		t.Fatal(err)
	}
	return dir
}
