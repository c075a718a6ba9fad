package harness

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
)

// Hardware describes this machine in a line.
func Hardware() (string, error) {
	cpu, err := os.ReadFile("/proc/cpuinfo")
	if err != nil {
		return "", err
	}
	memory, err := os.ReadFile("/proc/meminfo")
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("%s, %d usable cores, %.0f GB of memory, %s/%s", cmp.Or(field(cpu, "model name"), "unnamed CPU"),
		runtime.GOMAXPROCS(0), float64(kilobytes(memory, "MemTotal"))/1e9, runtime.GOOS, runtime.GOARCH), nil
}
