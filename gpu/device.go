package gpu

import (
	"errors"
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

// Choose returns the device that serves want; [LoadLibrary] must have succeeded. [Auto] tries CUDA, then WebGPU on a
// hardware adapter, then settles for the CPU. Any other device is either had or an error.
// note says why that device serves and, if a GPU goes unused, what to do.
//
// To keep WebGPU off software adapters, which are far slower than the CPU provider, Auto points the process's
// VK_DRIVER_FILES at the drivers of its cards.
func (h Hardware) Choose(want Device) (device Device, note string, err error) {
	return h.choose(want, probe, restrictVulkan)
}

func (h Hardware) choose(want Device, probe func(Device) error, restrict func(drivers []string) error) (Device, string, error) {
	switch want {
	case Auto:
		device, note := h.best(probe, restrict)
		return device, note, nil
	case CPU:
		if h.Count > 0 {
			return CPU, "the device is set to cpu; set it to auto to use the GPU", nil
		}
		return CPU, "the device is set to cpu", nil
	}
	if err := probe(want); err != nil {
		remedy := vulkanRemedy
		if want == CUDA {
			remedy = cudaRemedy
		}
		return "", "", fmt.Errorf("use device %s: %w\nSet the device to auto or cpu, or %s", want, err, remedy)
	}
	return want, "the device is set to " + string(want), nil
}

func (h Hardware) best(probe func(Device) error, restrict func(drivers []string) error) (Device, string) {
	if h.Count == 0 {
		return CPU, "no GPU was found"
	}
	var reasons []string
	if h.nvidia {
		err := h.CheckCUDA()
		if err == nil {
			err = probe(CUDA)
		}
		if err == nil {
			return CUDA, "an NVIDIA GPU with CUDA was found"
		}
		reasons = append(reasons, fmt.Sprintf("CUDA is unavailable (%v): %s.", err, cudaRemedy))
	}
	err := errors.New("no usable Vulkan driver for the card")
	if len(h.vulkanDrivers) > 0 {
		if err = restrict(h.vulkanDrivers); err == nil {
			err = probe(WebGPU)
		}
	}
	if err == nil {
		return WebGPU, "a GPU with a Vulkan driver was found"
	}
	reasons = append(reasons, fmt.Sprintf("WebGPU is unavailable (%v): %s.", err, vulkanRemedy))
	return CPU, strings.Join(reasons, " ")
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
