package gitindex

import (
	"bytes"
	"encoding/binary"
)

// A cursor consumes bytes. Once a read fails, no data is left and every read returns zero, so one check at the end is enough.
type cursor struct {
	data   []byte
	failed bool
}

func (c *cursor) fail() { c.data, c.failed = nil, true }

func (c *cursor) take(n int) []byte {
	if n < 0 || n > len(c.data) {
		c.fail()
		return nil
	}
	taken := c.data[:n]
	c.data = c.data[n:]
	return taken
}

func (c *cursor) uint32() int {
	if b := c.take(4); b != nil {
		return int(binary.BigEndian.Uint32(b))
	}
	return 0
}

func (c *cursor) uint64() uint64 {
	if b := c.take(8); b != nil {
		return binary.BigEndian.Uint64(b)
	}
	return 0
}

// untilNUL consumes the NUL too.
func (c *cursor) untilNUL() []byte {
	text := c.take(bytes.IndexByte(c.data, 0))
	c.take(1)
	return text
}

// varint reads a number of at most limit. Git stores seven bits a byte, highest first, and adds one at each continuation.
func (c *cursor) varint(limit int) int {
	n := 0
	for b := c.take(1); b != nil; b = c.take(1) {
		if n |= int(b[0] & 0x7f); n > limit {
			break
		}
		if b[0]&0x80 == 0 {
			return n
		}
		n = (n + 1) << 7
	}
	c.fail()
	return 0
}
