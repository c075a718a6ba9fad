package syntax

// A pool and its worker take turns on two pipes. A message is two frames, and a
// frame is a 32-bit little-endian length followed by that many bytes.
//
//	request  the language's ID, then the text
//	reply    why the text has no outline (empty if it has one), then the encoded outline

import (
	"encoding/binary"
	"fmt"
	"io"
)

// largestFrame is far above any file that is indexed. It stops a garbled length from being allocated.
const largestFrame = 1 << 30

func writeMessage(w io.Writer, head string, body []byte) error {
	start := binary.LittleEndian.AppendUint32(nil, uint32(len(head)))
	start = append(start, head...)
	start = binary.LittleEndian.AppendUint32(start, uint32(len(body)))

	const pipeSize = 64 << 10
	inline := min(len(body), pipeSize) // most messages then wake their reader once
	if _, err := w.Write(append(start, body[:inline]...)); err != nil || inline == len(body) {
		return err
	}
	_, err := w.Write(body[inline:])
	return err
}

func readMessage(r io.Reader) (head string, body []byte, err error) {
	first, err := readFrame(r)
	if err != nil {
		return "", nil, err
	}
	body, err = readFrame(r)
	return string(first), body, err
}

func readFrame(r io.Reader) ([]byte, error) {
	var header [4]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return nil, err
	}
	size := binary.LittleEndian.Uint32(header[:])
	if size > largestFrame {
		return nil, fmt.Errorf("a frame of %d bytes is too large", size)
	}
	frame := make([]byte, size)
	_, err := io.ReadFull(r, frame)
	return frame, err
}
