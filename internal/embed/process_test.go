package embed_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/codenavi/codenavi/gpu"
	"github.com/codenavi/codenavi/internal/embed"
	"github.com/codenavi/codenavi/internal/embed/embedtest"
)

// childVariable makes the test binary load a model and report on it. A process loads the runtime only once, so tests
// of that step each need their own.
const childVariable = "CODENAVI_TEST_LOAD"

func TestMain(m *testing.M) {
	if os.Getenv(childVariable) == "" {
		goleak.VerifyTestMain(m)
	} else if err := json.NewEncoder(os.Stdout).Encode(child()); err != nil {
		panic(err)
	}
}

// A request is the part of [embed.Options] that JSON can carry.
type request struct{ Device, CacheDir, Endpoint, Token, Library, PackageIndex string }

type outcome struct {
	Info  embed.Info
	Error string
}

func child() outcome {
	var opts embed.Options
	if err := json.Unmarshal([]byte(os.Getenv(childVariable)), &opts); err != nil {
		return outcome{Error: err.Error()}
	}
	m, err := embed.Load(context.Background(), opts)
	if err == nil {
		_, err = m.Passages(context.Background(), []string{question})
		if err = errors.Join(err, m.Close()); err == nil {
			return outcome{Info: m.Info()}
		}
	}
	return outcome{Error: err.Error()}
}

// loadElsewhere loads the default model in a new process, which must not crash or write to standard error.
func loadElsewhere(t *testing.T, o embed.Options) (result outcome) {
	t.Helper()
	options, err := json.Marshal(request{o.Device, o.CacheDir, o.Endpoint, o.Token, o.Library, o.PackageIndex})
	if err != nil {
		t.Error(err)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), fmt.Sprintf("%s=%s", childVariable, options), "VK_DRIVER_FILES=", "VK_ICD_FILENAMES=", "GORACE=atexit_sleep_ms=0")
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err = errors.Join(err, json.Unmarshal(output, &result)); err != nil || stderr.Len() > 0 {
		t.Errorf("the process ended with %v, and wrote: %.2000s", err, &stderr)
	}
	return result
}

func TestProcessesShareOneDownload(t *testing.T) {
	m := newMirror(t, defaultFiles(t))
	opts := m.bare(t)
	var processes sync.WaitGroup
	for range 3 {
		processes.Go(func() {
			if got := loadElsewhere(t, opts); got.Info.Dimensions != 384 {
				t.Errorf("%+v", got)
			}
		})
	}
	processes.Wait()
	wantDownloads(t, m, "wheel", tokenizerFile, quantizedFile)
}

func TestDamagedLibrary(t *testing.T) {
	m, sound := newMirror(t, nil), embedtest.Library(t)
	opts, whole := m.bare(t), read(t, sound)
	link(t, modelDir(opts.CacheDir, embed.DefaultModel), tokenizerFile, quantizedFile)
	dir := filepath.Join(opts.CacheDir, "runtime", filepath.Base(filepath.Dir(sound)))
	write(t, dir, files{filepath.Base(sound): whole[:len(whole)/2]})

	named := opts
	named.Library = filepath.Join(dir, filepath.Base(sound))
	contains(t, loadElsewhere(t, named).Error, "is not a whole shared library", "Set runtime_library")

	for range 2 {
		if got := loadElsewhere(t, opts); got.Error != "" {
			t.Error(got.Error)
		}
		wantDownloads(t, m, "wheel")
		flip(t, named.Library)
	}
}

func TestAutoSaysWhichDeviceAndWhy(t *testing.T) {
	opts, hardware := embedtest.Options(t), gpu.Detect()
	opts.Device = ""
	got := loadElsewhere(t, opts)
	if got.Error != "" || got.Info.GPUCount != hardware.Count || got.Info.GPUPresent != (hardware.Count > 0) || got.Info.DeviceNote == "" {
		t.Errorf("%+v", got)
	}
	if hardware.Count == 0 && (got.Info.Device != "cpu" || got.Info.DeviceNote != "no GPU was found") {
		t.Errorf("without a GPU: %+v", got)
	}
}

func TestNamedGPUServesOrIsAnError(t *testing.T) {
	for _, device := range []string{"cuda", "webgpu"} {
		opts := embedtest.Options(t)
		opts.Device = device
		if got := loadElsewhere(t, opts); got.Info.Device != device || !got.Info.GPUPresent {
			contains(t, got.Error, "use device "+device, "Set the device to auto or cpu, or install")
		}
	}
}
