package watch

import (
	"errors"
	"fmt"

	"golang.org/x/sys/unix"
)

var (
	errNoInstances = errors.New("this user's inotify instances or this process's open files ran out; " +
		"raise the limit with `sudo sysctl fs.inotify.max_user_instances=1024` and restart")
	errNoWatches = errors.New("this user's inotify watches ran out; " +
		"raise the limit with `sudo sysctl fs.inotify.max_user_watches=1048576` and restart")
)

func pollingReason(cause error) string { return "file events cannot be used: " + cause.Error() }

// checkLocal fails if dir is on a filesystem that can change without this kernel's knowledge.
func checkLocal(dir string) error {
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil {
		return fmt.Errorf("find the filesystem of %s: %w", dir, err)
	}
	if name := remoteFilesystem(uint32(stat.Type)); name != "" {
		return fmt.Errorf("%s is on %s, which does not report edits made elsewhere; keep it on a local disk to avoid polling", dir, name)
	}
	return nil
}

// remoteFilesystem names the network filesystem with the given statfs magic number, or returns "".
func remoteFilesystem(magic uint32) string {
	switch magic {
	case unix.NFS_SUPER_MAGIC:
		return "NFS"
	case unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC:
		return "SMB"
	case unix.FUSE_SUPER_MAGIC:
		return "FUSE"
	case unix.V9FS_MAGIC:
		return "9p"
	case unix.CEPH_SUPER_MAGIC:
		return "CephFS"
	case unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC:
		return "AFS"
	case unix.OCFS2_SUPER_MAGIC:
		return "OCFS2"
	}
	return ""
}
