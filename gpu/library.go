package gpu

import (
	"fmt"
	"os"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// libraryMu guards the binding's process-wide environment while it is set up.
var libraryMu sync.Mutex

// LoadLibrary loads ONNX Runtime 1.24 or later from the shared library at path, with its telemetry off.
// A process holds one runtime for life: after the first success, further calls do nothing.
func LoadLibrary(path string) error {
	libraryMu.Lock()
	defer libraryMu.Unlock()
	if ort.IsInitialized() {
		return nil
	}
	// The library reads this as it loads, before any call could turn telemetry off.
	if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
		return fmt.Errorf("turn off ONNX Runtime's telemetry: %w", err)
	}
	ort.SetSharedLibraryPath(path)
	// Failures come back as errors; the runtime's own log would repeat them on stderr.
	if err := ort.InitializeEnvironment(ort.WithLogLevelFatal()); err != nil {
		return fmt.Errorf("load ONNX Runtime: %w", err)
	}
	return nil
}
