package gpu

import (
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	ort "github.com/yalue/onnxruntime_go"
)

// libraryMu guards the binding's process-wide environment while it is set up.
var libraryMu sync.Mutex

// LoadLibrary loads ONNX Runtime 1.24 or later from the shared library at path, with its telemetry off.
// A process holds one runtime for life: after the first success, further calls only check the file.
func LoadLibrary(path string) error {
	// A bare name would make the dynamic linker search, and load another file than the one checked.
	path, err := filepath.Abs(path)
	if err == nil {
		err = checkWhole(path)
	}
	if err != nil {
		return fmt.Errorf("load ONNX Runtime: %w", err)
	}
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

// checkWhole refuses a library that has lost its end, on which the dynamic linker dies with SIGBUS.
// The table of sections, which elf.Open reads, is the last thing in the file.
func checkWhole(path string) error {
	f, err := elf.Open(path)
	if err != nil {
		return fmt.Errorf("%s is not a whole shared library: %w", path, err)
	}
	return f.Close()
}
