package source

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	// maxRuleFile bounds an ignore or configuration file. It is no lower than DefaultMaxFileSize,
	// so an ignore file that is passed over is listed as skipped too.
	maxRuleFile = DefaultMaxFileSize
	// maxIndexFile bounds git's index, which takes about 100 bytes a file.
	maxIndexFile = 1 << 30

	// readFlags keep a named pipe from blocking the open, and a terminal from becoming ours.
	readFlags = os.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY
)

// readIgnoreFile returns the text of an ignore file in the tree. Like git, it takes a link or an unreadable file
// for an empty one. The user learns of that from the file's own Skip.
func readIgnoreFile(dir *os.Root, name string) string {
	if info, err := dir.Lstat(name); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	data, err := readBounded(dir.OpenFile, name, maxRuleFile)
	if err != nil {
		return ""
	}
	return ruleText(data)
}

// ruleText honours a byte order mark. Without one the bytes stay as they are, since they must match those of file names.
func ruleText(data []byte) string {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return string(data)
	}
	return string(text)
}

// readBounded reads a file of at most limit bytes. Anything but a regular file, /dev/null for one, counts as empty.
func readBounded(open func(string, int, fs.FileMode) (*os.File, error), name string, limit int64) (data []byte, err error) {
	file, err := open(name, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	if info.Size() > limit {
		return nil, fmt.Errorf("read %s: over the limit of %d bytes", name, limit)
	}
	return appendFrom(nil, file, info.Size())
}

// appendFrom reads until data is size bytes long or r ends.
func appendFrom(data []byte, r io.Reader, size int64) ([]byte, error) {
	grown := make([]byte, size)
	n, err := io.ReadFull(r, grown[copy(grown, data):])
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil
	}
	return grown[:len(data)+n], err
}

// isGone reports whether err means that a path leads nowhere.
func isGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ENAMETOOLONG)
}
