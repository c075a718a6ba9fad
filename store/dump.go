package store

// A dump is the records of every table in the order of their keys, which puts the format first. Each is a key and then a value, and
// each of those is its length, as an unsigned varint, and its bytes. An empty key ends the dump.

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"io"
)

// Size returns about how long a dump would be.
func (s *Store) Size() (size int64, err error) {
	err = s.use(func(db *database) (err error) {
		size, err = db.recordBytes()
		return err
	})
	return size, err
}

// Dump writes the whole store as it is at one moment. Other calls go on meanwhile.
func (s *Store) Dump(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriterSize(w, 1<<20)
	field := func(b []byte) error {
		_, _ = out.Write(binary.AppendUvarint(out.AvailableBuffer(), uint64(len(b)))) // out keeps its first error
		_, err := out.Write(b)
		return err
	}
	if err := s.copyTo(ctx, func(key, value []byte) error { return cmp.Or(field(key), field(value)) }); err != nil {
		return fmt.Errorf("dump the data in %s: %w", s.dir, err)
	}
	return cmp.Or(field(nil), out.Flush())
}

// CheckDump reads a dump to its end, and fails unless it is whole and in this release's format.
func CheckDump(ctx context.Context, dump io.Reader) error {
	return readDump(ctx, dump, func(_, _ []byte) error { return nil })
}

func readDump(ctx context.Context, dump io.Reader, add adder) error {
	in := bufio.NewReaderSize(dump, 1<<20)
	for first := true; ctx.Err() == nil; first = false {
		key, err := readField(in)
		switch {
		case err != nil:
			return err
		case first && string(key) != formatKey:
			return damage("the records do not begin with their format")
		case len(key) == 0:
			return nil
		}
		value, err := readField(in)
		if err == nil && first {
			err = checkFormat("the dump", value)
		}
		if err != nil {
			return err
		} else if err := add(key, value); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func readField(in *bufio.Reader) ([]byte, error) {
	size, err := binary.ReadUvarint(in)
	if err != nil || size > valueLogSize {
		return nil, damage("the records end early")
	}
	field := make([]byte, size)
	if _, err := io.ReadFull(in, field); err != nil {
		return nil, damage("the records end early (%v)", err)
	}
	return field, nil
}
