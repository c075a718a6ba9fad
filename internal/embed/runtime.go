package embed

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/codenavi/codenavi/gpu"
	"github.com/codenavi/codenavi/internal/download"
)

const (
	runtimeVersion = "1.27.0"
	runtimeLibrary = "libonnxruntime.so." + runtimeVersion
)

// loadRuntime loads the library that the user named, or else the pinned build that suits the machine.
func loadRuntime(ctx context.Context, opts Options, want gpu.Device, hardware gpu.Hardware) error {
	if opts.Library != "" {
		_, err := os.Stat(opts.Library)
		if err == nil {
			err = gpu.LoadLibrary(opts.Library)
		}
		if err != nil {
			return fmt.Errorf("%w\nName the libonnxruntime.so of ONNX Runtime 1.24 or later, or none to have one downloaded", err)
		}
		return nil
	}
	w, err := chooseWheel(runtime.GOARCH, want, hardware.CheckCUDA())
	if err != nil {
		return err
	}
	dir := filepath.Join(opts.CacheDir, "runtime", w.project+"-"+runtimeVersion+"-"+w.machine)
	if err := w.install(ctx, download.Client{Progress: opts.Progress}, opts.PackageIndex, dir); err != nil {
		if errors.Is(err, context.Canceled) {
			return err
		}
		return fmt.Errorf("download ONNX Runtime: %w\nCheck the network and the cache folder, or name a mirror of the Python "+
			"package index; or unzip onnxruntime/capi/lib* from %s into %s", err, w.file(), dir)
	}
	if err := gpu.LoadLibrary(filepath.Join(dir, runtimeLibrary)); err != nil {
		return fmt.Errorf("%w\nThe library needs glibc 2.27 or later. If it is damaged, delete %s", err, dir)
	}
	return nil
}

// chooseWheel takes the CUDA build, which is nine times the size of the others, only where it can run.
func chooseWheel(arch string, want gpu.Device, cudaProblem error) (wheel, error) {
	switch {
	case want == gpu.CUDA && cudaProblem != nil:
		return wheel{}, fmt.Errorf("use device cuda: %w\nSet the device to auto to use what the machine has", cudaProblem)
	case arch == "arm64":
		return wheel{"onnxruntime", "aarch64", "c6fddce0539a4898c7bef35b052ffd37935b2190e35488eab99ce91887743ea1"}, nil
	case arch != "amd64":
		return wheel{}, fmt.Errorf("no build of ONNX Runtime is pinned for %s\nName a library of version 1.24 or later", arch)
	case cudaProblem == nil && (want == gpu.CUDA || want == gpu.Auto):
		return wheel{"onnxruntime-gpu", "x86_64", "b2b8d6afabf3c23c2c698639a16388816dc7298f388a9ddddf504b283990ea01"}, nil
	default:
		return wheel{"onnxruntime-webgpu", "x86_64", "fe5e49e00ad71bc667316d57670bfbf525438783d4a3468e0d337314ec985cbe"}, nil
	}
}
