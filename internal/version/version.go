// Package version tells which release and which commit a program was built from.
package version

import "runtime/debug"

// Release is the version of CodeNavi. A packager may set it with the linker's -X flag.
var Release = "0.1.0"

// Build returns the start of the commit's hash, or "unknown" for a build from outside a repository.
func Build() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value[:min(12, len(setting.Value))]
			}
		}
	}
	return "unknown"
}
