package gpu

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// files are the contents of a made-up machine's files, by path.
type files map[string]string

func card(slot, vendor, class string) files {
	dir := "sys/bus/pci/devices/" + slot
	return files{dir + "/vendor": vendor + "\n", dir + "/class": class + "\n", dir + "/device": "0x1234\n"}
}

func driver(name string) files { return files{"usr/share/vulkan/icd.d/" + name + ".json": "{}"} }

func detectIn(namedDrivers string, parts ...files) Hardware {
	root := fstest.MapFS{}
	for _, part := range parts {
		for name, text := range part {
			root[name] = &fstest.MapFile{Data: []byte(text)}
		}
	}
	return detect(machine{root, func(name string) string { return map[string]string{"VK_DRIVER_FILES": namedDrivers}[name] }})
}

func TestChoose(t *testing.T) {
	var (
		nvidia   = files{"proc/driver/nvidia/gpus/0000:01:00.0/information": "Model: \t\t NVIDIA L4\nIRQ: 1\n"}
		amd      = card("0000:02:00.0", "0x1002", "0x030000")
		console  = card("0000:03:00.0", "0x1a03", "0x030000")
		network  = card("0000:04:00.0", "0x8086", "0x020000")
		software = driver("lvp_icd")
		toolkit  = files{"etc/ld.so.cache": "libcuda.so.1\x00libcudart.so.13\x00libcublas.so.13\x00libcublasLt.so.13\x00" +
			"libcurand.so.10\x00libcufft.so.12\x00libnvrtc.so.13\x00", "usr/lib/libcudnn.so.9": ""}
	)
	const softwareFile = "/usr/share/vulkan/icd.d/lvp_icd.json"
	for _, c := range []struct {
		name     string
		hardware Hardware
		want     Device
		broken   Device // its provider does not start
		device   Device // empty for an error
		says     string // in the note or the error
		drivers  string // all that the Vulkan loader is then shown
	}{
		{name: "no GPU", hardware: detectIn("", console, network, driver("intel_icd")), want: Auto, device: CPU, says: "no GPU was found"},
		{name: "only software", hardware: detectIn("", software), want: Auto, device: CPU, says: "no GPU was found"},
		{name: "a card and only software", hardware: detectIn("", amd, software), want: Auto, device: CPU, says: "mesa-vulkan-drivers"},
		{name: "software named by the user", hardware: detectIn(softwareFile, amd, software, driver("radeon_icd")), want: Auto, device: CPU, says: "no Vulkan driver"},
		{name: "Vulkan", hardware: detectIn("", amd, software, driver("radeon_icd")), want: Auto, device: WebGPU, says: "Vulkan", drivers: "radeon_icd.json"},
		{name: "Vulkan fails", hardware: detectIn("", amd, driver("radeon_icd")), want: Auto, broken: WebGPU, device: CPU, says: "no adapter", drivers: "radeon_icd.json"},
		{name: "CUDA", hardware: detectIn("", nvidia, toolkit, driver("nvidia_icd")), want: Auto, device: CUDA, says: "CUDA"},
		{name: "CUDA fails", hardware: detectIn("", nvidia, toolkit, driver("nvidia_icd")), want: Auto, broken: CUDA, device: WebGPU, says: "Vulkan", drivers: "nvidia_icd.json"},
		{name: "no toolkit", hardware: detectIn("", nvidia), want: Auto, device: CPU, says: "libcudnn.so.9 not found"},
		{name: "cpu beside a GPU", hardware: detectIn("", nvidia, toolkit), want: CPU, device: CPU, says: "set it to auto"},
		{name: "cuda", hardware: detectIn("", nvidia, toolkit), want: CUDA, device: CUDA, says: "set to cuda"},
		{name: "cuda without a GPU", hardware: detectIn("", amd), want: CUDA, says: "no NVIDIA GPU was found\nSet the device to auto"},
		{name: "cuda that fails", hardware: detectIn("", nvidia, toolkit), want: CUDA, broken: CUDA, says: "no adapter\nSet the device to auto"},
		{name: "webgpu", hardware: detectIn("", amd, software, driver("radeon_icd")), want: WebGPU, device: WebGPU, says: "set to webgpu", drivers: "radeon_icd.json"},
		{name: "webgpu without a GPU", hardware: detectIn("", software), want: WebGPU, says: "no GPU was found\nSet the device to auto"},
		{name: "webgpu on named drivers", hardware: detectIn(softwareFile, software), want: WebGPU, device: WebGPU, says: "set to webgpu"},
	} {
		t.Run(c.name, func(t *testing.T) {
			for _, name := range vulkanDriverVariables() {
				t.Setenv(name, "")
			}
			var device Device
			var says string
			err := c.hardware.Check(c.want)
			if err == nil {
				device, says, err = c.hardware.choose(c.want, func(d Device) error {
					return map[Device]error{c.broken: errors.New("no adapter")}[d]
				})
			}
			if err != nil {
				says = err.Error()
			}
			drivers := strings.ReplaceAll(os.Getenv("VK_DRIVER_FILES"), "/usr/share/vulkan/icd.d/", "")
			if device != c.device || !strings.Contains(says, c.says) || drivers != c.drivers {
				t.Errorf("got %q on drivers %q: %s\nwant %q on %q: %s", device, drivers, says, c.device, c.drivers, c.says)
			}
		})
	}
	if h := detectIn("", amd, nvidia, card("0000:01:00.0", "0x10de", "0x030200"), console); h.Count != 2 || h.Name != "NVIDIA L4" {
		t.Errorf("found %d GPUs, the first %q", h.Count, h.Name)
	}
}

func TestParseDevice(t *testing.T) {
	for name, want := range map[string]Device{"": Auto, "CUDA": CUDA, "webgpu": WebGPU, "cpu": CPU, "gpu": ""} {
		if got, err := ParseDevice(" " + name + "\r\n"); got != want || (err != nil) != (want == "") {
			t.Errorf("ParseDevice(%q) = %q, %v", name, got, err)
		}
	}
}
