//go:build unix

package replace

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner matters to root, as in a container that mounts a user's checkout. Others may be refused.
func keepOwner(name string, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = os.Lchown(name, int(stat.Uid), int(stat.Gid))
	}
}
