package gpu

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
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
}

// CheckCUDA fails unless there is an NVIDIA GPU with its driver and the CUDA 13 and cuDNN 9 libraries.
func (h Hardware) CheckCUDA() error {
	if !h.nvidia {
		return errors.New("no NVIDIA GPU was found")
	}
	if len(h.missingCUDA) > 0 {
		return fmt.Errorf("NVIDIA's driver, CUDA 13 or cuDNN 9 is missing: %s not found", strings.Join(h.missingCUDA, ", "))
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
	var h Hardware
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

// machine is a root filesystem and an environment. Its methods take and return absolute paths.
type machine struct {
	root   fs.FS
	getenv func(string) string
}

func (m machine) pciCards(v vendor) []string {
	const displayClass = "0x03"
	var names []string
	for _, dir := range m.glob("/sys/bus/pci/devices/*") {
		if !strings.HasPrefix(m.text(dir+"/class"), displayClass) || m.text(dir+"/vendor") != v.pciID {
			continue
		}
		name := m.text(dir + "/product_name")
		if name == "" {
			name = fmt.Sprintf("%s GPU (PCI device %s)", v.name, m.text(dir+"/device"))
		}
		names = append(names, name)
	}
	return names
}

// nvidiaCards lists the cards that NVIDIA's driver serves. Sandboxes and WSL show them there and not on the PCI bus.
func (m machine) nvidiaCards() []string {
	var names []string
	for _, file := range m.glob("/proc/driver/nvidia/gpus/*/information") {
		for line := range strings.Lines(m.text(file)) {
			if model, ok := strings.CutPrefix(line, "Model:"); ok {
				names = append(names, strings.TrimSpace(model))
			}
		}
	}
	if len(names) > 0 {
		return names
	}
	return slices.Repeat([]string{"NVIDIA GPU"}, len(m.glob("/dev/nvidia[0-9]*"))+len(m.glob("/usr/lib/wsl/lib/libcuda.so.1")))
}

func (m machine) missingLibraries(names ...string) []string {
	cache := m.read("/etc/ld.so.cache") // holds each library's name as a C string
	dirs := append(strings.Split(m.getenv("LD_LIBRARY_PATH"), ":"), "/usr/lib", "/usr/lib64")
	return slices.DeleteFunc(names, func(name string) bool {
		return bytes.Contains(cache, []byte(name+"\x00")) ||
			slices.ContainsFunc(dirs, func(dir string) bool { return len(m.glob(path.Join(dir, name))) > 0 })
	})
}

// vulkanDriverVariables names the variables that replace the Vulkan loader's search: the current one and its forerunner.
func vulkanDriverVariables() []string { return []string{"VK_DRIVER_FILES", "VK_ICD_FILENAMES"} }

func (m machine) vulkanManifests() []string {
	places := []string{"/etc/vulkan/icd.d", "/usr/local/share/vulkan/icd.d", "/usr/share/vulkan/icd.d"}
	for _, name := range vulkanDriverVariables() {
		if list := m.getenv(name); list != "" {
			places = strings.Split(list, ":")
			break
		}
	}
	var manifests []string
	for _, place := range places {
		if !strings.HasSuffix(place, ".json") {
			place = path.Join(place, "*.json")
		}
		manifests = append(manifests, m.glob(place)...)
	}
	return manifests
}

func (m machine) glob(pattern string) []string {
	matches, err := fs.Glob(m.root, strings.TrimPrefix(pattern, "/"))
	if err != nil {
		return nil
	}
	for i := range matches {
		matches[i] = "/" + matches[i]
	}
	return matches
}

func (m machine) read(file string) []byte {
	data, err := fs.ReadFile(m.root, strings.TrimPrefix(file, "/"))
	if err != nil {
		return nil
	}
	return data
}

func (m machine) text(file string) string { return strings.TrimSpace(string(m.read(file))) }
