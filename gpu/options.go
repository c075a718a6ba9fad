package gpu

import (
	"errors"
	"fmt"

	ort "github.com/yalue/onnxruntime_go"
)

// newOptions returns the session options for a device. The caller destroys them.
//
// On every device a run keeps to the thread that started it, so the runtime has no pool of threads to spin. A CPU is
// filled by running several sequences side by side, which needs no synchronisation inside a run.
func newOptions(device Device) (*ort.SessionOptions, error) {
	options, err := ort.NewSessionOptions()
	if err != nil {
		return nil, fmt.Errorf("create session options: %w", err)
	}
	err = errors.Join(
		options.SetIntraOpNumThreads(1),
		options.SetInterOpNumThreads(1),
		// The runtime would keep a memory plan for every shape that it has seen, and lengths vary.
		options.SetMemPattern(false),
		useDevice(options, device),
	)
	if err != nil {
		return nil, errors.Join(err, options.Destroy())
	}
	return options, nil
}

func useDevice(options *ort.SessionOptions, device Device) error {
	switch device {
	case CPU:
		// The fused LayerNormalization kernel of the CPU provider is slower than the operators that it
		// replaces, enough to cost a quarter or more of an int8 run. BenchmarkPassages in internal/embed shows the difference.
		return options.AddSessionConfigEntry("optimization.disable_specified_optimizers", "LayerNormFusionL1;LayerNormFusionL2")
	case WebGPU:
		return options.AppendExecutionProvider("WebGPU", nil)
	case CUDA:
		cuda, err := ort.NewCUDAProviderOptions()
		if err != nil {
			return err
		}
		// By default the arena doubles, and takes memory that other programs on the card need.
		if err = cuda.Update(map[string]string{"arena_extend_strategy": "kSameAsRequested"}); err == nil {
			err = options.AppendExecutionProviderCUDA(cuda)
		}
		return errors.Join(err, cuda.Destroy())
	default:
		return fmt.Errorf("%q is not a device that runs models", device)
	}
}
