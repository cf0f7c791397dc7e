//go:build unix

package replace

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOwnerIsKept(t *testing.T) {
	const uid, gid = 1234, 5678
	name := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(name, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(name, uid, gid); err != nil {
		t.Skip("only root can give a file away:", err)
	}
	if err := File(name, []byte("new")); err != nil {
		t.Fatal(err)
	}
	var stat syscall.Stat_t
	if err := syscall.Stat(name, &stat); err != nil || stat.Uid != uid || stat.Gid != gid {
		t.Errorf("the owner is %d:%d, %v", stat.Uid, stat.Gid, err)
	}
}
