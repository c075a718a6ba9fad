// Package gitindex reads the list of tracked paths from git's index, as laid out in gitformat-index(5).
//
// All numbers are big-endian. The file is a header, the entries sorted by path, any extensions, and a checksum:
//
//	header     "DIRC", version (4 bytes: 2, 3 or 4), number of entries (4)
//	entry      stat data (40), object id, flags (2), more flags (2) if bit 14 of the first is set, path
//	path       up to version 3: the bytes and 1 to 8 NULs, which make the entry's size a multiple of 8
//	           version 4: how many bytes to cut off the previous path (a varint), the bytes to append, NUL
//	extension  name (4), size (4), data
//
// Object ids and the checksum take 20 bytes in a SHA-1 repository and 32 in a SHA-256 one.
package gitindex

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	statSize     = 40
	extendedFlag = 1 << 14
	// maxExpansion bounds the bytes of paths for each byte of a file, which version 4 could otherwise make quadratic.
	// Entries take over 60 bytes each, so it allows paths as long as Linux does.
	maxExpansion = 64
)

var errDamaged = errors.New("the file is cut short or damaged")

// Paths returns the sorted paths of the files and submodules in a repository's index.
// The files in a folder that a sparse index has collapsed are not among them.
//
// readFile returns the file of that name in the git directory: "index", and the shared part of a split index.
func Paths(readFile func(name string) ([]byte, error), hashSize int) ([]string, error) {
	paths, link, err := read(readFile, "index", hashSize)
	if err != nil {
		return nil, err
	}
	if id := link.take(hashSize); len(bytes.Trim(id, "\x00")) > 0 {
		shared, _, err := read(readFile, "sharedindex."+hex.EncodeToString(id), hashSize)
		if err != nil {
			return nil, err
		}
		if len(link.data) > 0 && !eachSetBit(link, len(shared), func(deleted int) { shared[deleted] = "" }) {
			return nil, fmt.Errorf("read index: %w", errDamaged)
		}
		paths = append(shared, paths...)
	}
	// An entry that replaces a shared one has no path of its own, and a file in conflict has up to three entries.
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" || strings.HasSuffix(path, "/") })
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// read returns the path of each entry in one file, and the data of its split-index extension.
func read(readFile func(string) ([]byte, error), name string, hashSize int) (paths []string, link *cursor, err error) {
	data, err := readFile(name)
	if err != nil {
		return nil, nil, err
	}
	c := &cursor{data: data}
	if string(c.take(4)) != "DIRC" {
		return nil, nil, fmt.Errorf("read %s: %w", name, errDamaged)
	}
	version := c.uint32()
	if version < 2 || version > 4 {
		return nil, nil, fmt.Errorf("read %s: its format, version %d, is not supported", name, version)
	}
	paths = readEntries(c, version, hashSize)
	link = &cursor{}
	for len(c.data) > hashSize {
		extension := string(c.take(4))
		if body := c.take(c.uint32()); extension == "link" {
			link.data = body
		}
	}
	if len(c.data) != hashSize {
		return nil, nil, fmt.Errorf("read %s: %w", name, errDamaged)
	}
	return paths, link, nil
}

func readEntries(c *cursor, version, hashSize int) []string {
	count := c.uint32()
	paths := make([]string, 0, min(count, len(c.data)/statSize))
	budget := maxExpansion * len(c.data)
	path := ""
	for len(paths) < count && !c.failed {
		start := len(c.data)
		c.take(statSize + hashSize)
		if flags := c.take(2); flags != nil && binary.BigEndian.Uint16(flags)&extendedFlag != 0 {
			c.take(2)
		}
		if version == 4 {
			path = path[:len(path)-c.varint(len(path))] + string(c.untilNUL())
		} else {
			path = string(c.untilNUL())
			c.take((8 - (start-len(c.data))%8) % 8)
		}
		if budget -= len(path); budget < 0 {
			c.fail()
		}
		paths = append(paths, path)
	}
	return paths
}

// eachSetBit visits the set bits of the EWAH bitmap at c. It reports whether the bitmap is whole and sets no bit at or above limit.
//
// After its size in bits and in words come groups of 64-bit words. The first of a group holds a bit (bit 0), how many words
// are filled with that bit (bits 1 to 32), and how many words follow as they are (bits 33 to 63).
func eachSetBit(c *cursor, limit int, visit func(int)) bool {
	c.take(4)
	words := &cursor{data: c.take(8 * c.uint32())}
	position := 0
	expand := func(word uint64) {
		for bit := range 64 {
			if word>>bit&1 == 0 {
				continue
			}
			if position+bit >= limit {
				words.fail()
				return
			}
			visit(position + bit)
		}
		position += 64
	}
	for len(words.data) > 0 && position < limit {
		marker := words.uint64()
		for fill := uint32(marker >> 1); fill > 0 && position < limit && !words.failed; fill-- {
			expand(-(marker & 1))
		}
		for literal := marker >> 33; literal > 0 && !words.failed; literal-- {
			expand(words.uint64())
		}
	}
	return !c.failed && !words.failed
}
