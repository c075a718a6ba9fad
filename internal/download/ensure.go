package download

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
)

// Ensure calls fetch, under the [Lock] of dir, unless check finds the files there intact.
// A folder that passes the check is not written to, and need not be writable.
func Ensure(ctx context.Context, dir string, check, fetch func() error) error {
	if check() == nil {
		return nil
	}
	return Lock(ctx, dir, func() error {
		damage := check()
		if damage == nil {
			return nil // whoever held the lock fetched them
		}
		err := fetch()
		if err != nil && !errors.Is(damage, fs.ErrNotExist) {
			return fmt.Errorf("replace a damaged file (%w): %w", damage, err)
		}
		return err
	})
}
