// Package replace changes a file so that no failure leaves it half written.
package replace

import (
	"bytes"
	"errors"
	"io/fs"
	"os"

	"github.com/natefinch/atomic"
)

// Check reports why [File] would refuse name, if it would.
func Check(name string) error {
	_, err := stat(name)
	return err
}

func stat(name string) (fs.FileInfo, error) {
	info, err := os.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Mode().Perm()&0o200 == 0:
		return nil, errors.New("it is read-only")
	}
	return info, nil
}

// File replaces the content of a regular, writable file at once. It keeps the
// mode, and the owner where the process may.
func File(name string, content []byte) error {
	old, err := stat(name)
	if err != nil {
		return err
	}
	if err := atomic.WriteFile(name, bytes.NewReader(content)); err != nil {
		return err
	}
	keepOwner(name, old)
	return nil
}
