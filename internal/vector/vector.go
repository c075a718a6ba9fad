// Package vector holds embeddings at a byte a dimension, and compares them.
package vector

import (
	"encoding/binary"
	"math"
)

// A Vector is a quantized embedding: a signed byte for each dimension, zeros up to a
// multiple of 32 bytes, and the little-endian float32 that scales it to length 1.
// It is stored as it is.
type Vector []byte

const (
	lane      = 32 // the bytes that one SIMD instruction takes
	scaleSize = 4
)

// Size returns the length of a Vector that has so many dimensions.
func Size(dimensions int) int { return inLanes(dimensions) + scaleSize }

// inLanes rounds n up to a multiple of lane.
func inLanes(n int) int { return (n + lane - 1) / lane * lane }

// Quantize returns the Vector that points the way embedding does.
func Quantize(embedding []float32) Vector {
	v := make(Vector, Size(len(embedding)))
	var largest float64
	for _, x := range embedding {
		largest = max(largest, math.Abs(float64(x)))
	}
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return v // like nothing
	}
	var squares float64
	for i, x := range embedding {
		q := math.Round(float64(x) / largest * math.MaxInt8)
		v[i] = byte(int8(q))
		squares += q * q
	}
	binary.LittleEndian.PutUint32(v[len(v)-scaleSize:], math.Float32bits(float32(1/math.Sqrt(squares))))
	return v
}

// Similarity returns the cosine of the angle between two vectors of one size.
func Similarity(a, b Vector) float32 {
	n := len(a) - scaleSize
	return float32(dot(a[:n], b[:n])) * scale(a[n:]) * scale(b[n:])
}

func scale(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }

// dotPortable multiplies two lists of signed bytes.
func dotPortable(a, b []byte) int32 {
	var sum int32
	for i, x := range a {
		sum += int32(int8(x)) * int32(int8(b[i]))
	}
	return sum
}
