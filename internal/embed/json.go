package embed

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText reads a file that an editor may have saved with a byte order mark, or as UTF-16.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, fmt.Errorf("decode %s: %w", path, err)
	}
	return data, nil
}

func readJSON(path string, into any) error {
	data, err := readText(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("parse %s: %w", path, err)
	}
	return nil
}

// readOptionalJSON leaves into as it is if the file does not exist.
func readOptionalJSON(path string, into any) error {
	if err := readJSON(path, into); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
