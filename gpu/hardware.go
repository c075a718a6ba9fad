package gpu

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
)

// Hardware describes the machine's GPUs, whether or not they can be used.
type Hardware struct {
	Count int    // the number of GPUs
	Name  string // the first one's name; NVIDIA's come first, then AMD's

	nvidia        bool     // one of them is NVIDIA's
	missingCUDA   []string // libraries that the CUDA provider needs and the dynamic linker would not find
	vulkanDrivers []string // manifests of the Vulkan drivers for these GPUs
	namedDrivers  bool     // the user has told the Vulkan loader which drivers to use
}

// checkCUDA fails unless there is an NVIDIA GPU with its driver and the CUDA 13 and cuDNN 9 libraries.
func (h Hardware) checkCUDA() error {
	if !h.nvidia {
		return errors.New("no NVIDIA GPU was found")
	}
	if len(h.missingCUDA) > 0 {
		return fmt.Errorf("NVIDIA's driver, CUDA 13 or cuDNN 9 is missing: %s not found", strings.Join(h.missingCUDA, ", "))
	}
	return nil
}

// checkVulkan fails unless a GPU has a Vulkan driver.
func (h Hardware) checkVulkan() error {
	if h.Count == 0 {
		return errors.New("no GPU was found")
	}
	if len(h.vulkanDrivers) == 0 {
		return errors.New("the GPU has no Vulkan driver")
	}
	return nil
}

// Detect looks for GPUs and their drivers in the filesystem, and loads none of them. What it cannot read counts as absent.
func Detect() Hardware { return detect(machine{os.DirFS("/"), os.Getenv}) }

type vendor struct {
	name    string
	pciID   string
	drivers []string // how the names of its Vulkan manifests begin
}

// vendors leaves out the makers of management consoles and emulated adapters, which cannot compute.
func vendors() []vendor {
	return []vendor{
		{"NVIDIA", "0x10de", []string{"nvidia", "nouveau"}},
		{"AMD", "0x1002", []string{"radeon", "amd"}},
		{"Intel", "0x8086", []string{"intel"}},
	}
}

func detect(m machine) Hardware {
	h := Hardware{namedDrivers: m.namedDrivers() != ""}
	manifests := m.vulkanManifests()
	for _, v := range vendors() {
		names := m.pciCards(v)
		if v.name == "NVIDIA" {
			if known := m.nvidiaCards(); len(known) > 0 {
				names = known
			}
			h.nvidia = len(names) > 0
		}
		if len(names) == 0 {
			continue
		}
		if h.Count == 0 {
			h.Name = names[0]
		}
		h.Count += len(names)
		for _, manifest := range manifests {
			if slices.ContainsFunc(v.drivers, func(d string) bool { return strings.HasPrefix(path.Base(manifest), d) }) {
				h.vulkanDrivers = append(h.vulkanDrivers, manifest)
			}
		}
	}
	if h.nvidia {
		// All that libonnxruntime_providers_cuda.so links against.
		h.missingCUDA = m.missingLibraries("libcuda.so.1", "libcudart.so.13", "libcublas.so.13", "libcublasLt.so.13",
			"libcurand.so.10", "libcufft.so.12", "libnvrtc.so.13", "libcudnn.so.9")
	}
	return h
}
