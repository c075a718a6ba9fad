package rpc

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// An ordinary user cannot give a folder away, so the test asks on behalf of another.
func TestAnotherUsersFolderIsRefused(t *testing.T) {
	err := makePrivateFolder(filepath.Join(t.TempDir(), "run"), os.Geteuid()+1)
	if err == nil || !strings.Contains(err.Error(), "belongs to another user") {
		t.Errorf("got %v", err)
	}
}
