package download

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
)

// Sum returns a file's SHA-256 sum in hexadecimal.
func Sum(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	h := sha256.New()
	_, err = io.Copy(h, f)
	if err := errors.Join(err, f.Close()); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// SHA256 returns a check that a file has the given SHA-256 sum.
func SHA256(want string) func(path string) error {
	return func(path string) error {
		got, err := Sum(path)
		if err == nil && got != want {
			return fmt.Errorf("%s has the wrong checksum: got %s, want %s", path, got, want)
		}
		return err
	}
}
