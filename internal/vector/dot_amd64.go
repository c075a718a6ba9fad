package vector

import "golang.org/x/sys/cpu"

func dot(a, b []byte) int32 {
	if cpu.X86.HasAVX2 {
		return dotAVX2(a, b)
	}
	return dotPortable(a, b)
}

// dotAVX2 is dotPortable for lists of one length, a multiple of lane, that do not hold -128.
//
//go:noescape
func dotAVX2(a, b []byte) int32
