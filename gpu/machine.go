package gpu

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
)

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

func (m machine) namedDrivers() string {
	for _, name := range vulkanDriverVariables() {
		if list := m.getenv(name); list != "" {
			return list
		}
	}
	return ""
}

func (m machine) vulkanManifests() []string {
	places := strings.Split(cmp.Or(m.namedDrivers(), "/etc/vulkan/icd.d:/usr/local/share/vulkan/icd.d:/usr/share/vulkan/icd.d"), ":")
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
