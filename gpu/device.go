package gpu

import (
	"fmt"
	"os"
	"strings"
)

// A Device says where a model runs.
type Device string

// The devices. Auto is a request, which [Hardware.Choose] turns into one of the others.
const (
	Auto   Device = "auto"
	CPU    Device = "cpu"
	CUDA   Device = "cuda"
	WebGPU Device = "webgpu"
)

// ParseDevice reads a device's name in any case. The empty name means [Auto].
func ParseDevice(name string) (Device, error) {
	switch d := Device(strings.ToLower(strings.TrimSpace(name))); d {
	case "":
		return Auto, nil
	case Auto, CPU, CUDA, WebGPU:
		return d, nil
	default:
		return "", fmt.Errorf("unknown device %q: use auto, cpu, cuda or webgpu", name)
	}
}

const (
	cudaRemedy   = "install NVIDIA's driver, CUDA 13 and cuDNN 9, and restart"
	vulkanRemedy = "install libvulkan1 and the card's Vulkan driver (mesa-vulkan-drivers for AMD and Intel), " +
		"give this user access to the card (the render group), and restart"
)

// Check fails if the machine plainly lacks what the device needs. It needs no library, so it can spare a download.
// WebGPU also passes on whatever drivers the user has named in VK_DRIVER_FILES, which may serve a GPU that [Detect] misses.
func (h Hardware) Check(device Device) error {
	switch {
	case device == CUDA:
		return unavailable(device, h.checkCUDA())
	case device == WebGPU && !h.namedDrivers:
		return unavailable(device, h.checkVulkan())
	default:
		return nil
	}
}

// unavailable adds the remedy to the reason why a device that was asked for cannot serve. It passes nil on.
func unavailable(device Device, reason error) error {
	if reason == nil {
		return nil
	}
	remedy := vulkanRemedy
	if device == CUDA {
		remedy = cudaRemedy
	}
	return fmt.Errorf("use device %s: %w\nSet the device to auto or cpu, or %s", device, reason, remedy)
}

// Choose returns the device that serves want; [LoadLibrary] must have succeeded. [Auto] tries CUDA, then WebGPU on a
// hardware adapter, then settles for the CPU. Any other device is either had or an error.
// note says why that device serves and, if a GPU goes unused, what to do.
//
// To keep WebGPU off software adapters, which are far slower than the CPU provider, Choose points the process's
// VK_DRIVER_FILES at the drivers of its cards.
func (h Hardware) Choose(want Device) (device Device, note string, err error) {
	return h.choose(want, probe)
}

func (h Hardware) choose(want Device, probe func(Device) error) (Device, string, error) {
	note := "the device is set to " + string(want)
	var err error
	switch {
	case want == Auto:
		device, note := h.best(probe)
		return device, note, nil
	case want == CPU && h.Count > 0:
		note += "; set it to auto to use the GPU"
	case want == WebGPU && !h.namedDrivers:
		err = h.tryVulkan(probe)
	case want != CPU:
		err = probe(want)
	}
	if err != nil {
		return "", "", unavailable(want, err)
	}
	return want, note, nil
}

func (h Hardware) best(probe func(Device) error) (Device, string) {
	if h.Count == 0 {
		return CPU, "no GPU was found"
	}
	var reasons []string
	if h.nvidia {
		err := h.checkCUDA()
		if err == nil {
			err = probe(CUDA)
		}
		if err == nil {
			return CUDA, "an NVIDIA GPU with CUDA was found"
		}
		reasons = append(reasons, fmt.Sprintf("CUDA is unavailable (%v): %s.", err, cudaRemedy))
	}
	err := h.tryVulkan(probe)
	if err == nil {
		return WebGPU, "a GPU with a Vulkan driver was found"
	}
	reasons = append(reasons, fmt.Sprintf("WebGPU is unavailable (%v): %s.", err, vulkanRemedy))
	return CPU, strings.Join(reasons, " ")
}

// tryVulkan starts WebGPU on the drivers of the machine's GPUs alone.
func (h Hardware) tryVulkan(probe func(Device) error) error {
	if err := h.checkVulkan(); err != nil {
		return err
	}
	if err := restrictVulkan(h.vulkanDrivers); err != nil {
		return err
	}
	return probe(WebGPU)
}

// restrictVulkan hides all other drivers from the Vulkan loader. ONNX Runtime neither reports which adapter it took nor
// lets one be named, so this is the only way to be sure.
func restrictVulkan(drivers []string) error {
	for _, name := range vulkanDriverVariables() {
		if err := os.Setenv(name, strings.Join(drivers, ":")); err != nil {
			return fmt.Errorf("set %s: %w", name, err)
		}
	}
	return nil
}

// probe reports whether the loaded runtime can start the device's provider.
func probe(device Device) error {
	options, err := newOptions(device)
	if err != nil {
		return err
	}
	return options.Destroy()
}
