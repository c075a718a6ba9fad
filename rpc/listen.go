package rpc

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"syscall"
)

// maxPathBytes leaves room for the NUL that ends a socket's address.
const maxPathBytes = len(syscall.RawSockaddrUnix{}.Path) - 1

// Listen opens a socket at path that only this user can reach. It makes the
// socket's folder, and refuses one that is not private. It replaces a socket
// that nothing listens on, so programs that may start at the same moment must
// hold a lock first. Closing the listener removes the socket.
func Listen(path string) (net.Listener, error) {
	addr, err := address(path)
	if err != nil {
		return nil, err
	}
	if err := makePrivateFolder(filepath.Dir(addr.Name), os.Geteuid()); err != nil {
		return nil, err
	}
	if err := removeDeadSocket(addr); err != nil {
		return nil, err
	}
	listener, err := net.ListenUnix(addr.Net, addr)
	if err != nil {
		return nil, fmt.Errorf("open the socket: %w", err)
	}
	// Until this is done, the folder keeps other users out.
	if err := os.Chmod(addr.Name, 0o600); err != nil {
		return nil, errors.Join(fmt.Errorf("restrict the socket: %w", err), listener.Close())
	}
	return listener, nil
}

// address makes path absolute, because one that starts with @ would name an
// abstract socket, which has no permissions.
func address(path string) (*net.UnixAddr, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("locate the socket: %w", err)
	}
	if len(path) > maxPathBytes {
		return nil, fmt.Errorf("the socket's path %s has %d bytes, and the system allows %d\nChoose a shorter path", path, len(path), maxPathBytes)
	}
	return &net.UnixAddr{Net: "unix", Name: path}, nil
}

func makePrivateFolder(dir string, uid int) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("make the socket's folder: %w\nChoose a path in a folder that you can write to", err)
	}
	// If dir is a link, its owner can point it elsewhere, so both must be ours.
	link, linkErr := os.Lstat(dir)
	folder, folderErr := os.Stat(dir)
	switch err := errors.Join(linkErr, folderErr); {
	case err != nil:
		return fmt.Errorf("check the socket's folder: %w", err)
	case !belongsTo(link, uid) || !belongsTo(folder, uid):
		return fmt.Errorf("the socket's folder %s belongs to another user\nChoose a path in a new folder, which will be made private", dir)
	case folder.Mode().Perm()&0o077 != 0:
		return fmt.Errorf("the socket's folder %s is open to other users (mode %o)\nChoose a path in a new folder, which will be made private, or give this one mode 700", dir, folder.Mode().Perm())
	}
	return nil
}

func belongsTo(info fs.FileInfo, uid int) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == uid
}

func removeDeadSocket(addr *net.UnixAddr) error {
	switch info, err := os.Lstat(addr.Name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("check the socket's path: %w", err)
	case info.Mode().Type() != fs.ModeSocket:
		return fmt.Errorf("%s exists and is not a socket\nMove it away, or choose another path", addr.Name)
	}
	switch conn, err := net.DialUnix(addr.Net, nil, addr); {
	case err == nil:
		return errors.Join(fmt.Errorf("another program is listening on %s\nStop it, or choose another path", addr.Name), conn.Close())
	case !errors.Is(err, syscall.ECONNREFUSED):
		return fmt.Errorf("check whether the socket is in use: %w\nRemove it if it is not, or choose another path", err)
	}
	if err := os.Remove(addr.Name); err != nil {
		return fmt.Errorf("replace a dead socket: %w", err)
	}
	return nil
}
