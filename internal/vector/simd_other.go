//go:build !amd64

package vector

func dot(a, b []byte) int32 { return dotPortable(a, b) }

func sift(tables []byte, m *Matrix, first, end int, distances []uint8) {
	siftPortable(tables, m, first, end, distances)
}
