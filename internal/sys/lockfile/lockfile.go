// Package lockfile makes processes take turns, with a file that exists only while one has its turn.
package lockfile

import (
	"context"
	"os"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// Lock waits until no other process holds the lock at path, or ctx ends. The
// system frees the lock of a process that dies, and the next one removes its file.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	type result struct {
		file *lockedfile.File
		err  error
	}
	results := make(chan result)
	go func() {
		file, err := lock(path)
		select {
		case results <- result{file, err}:
		case <-ctx.Done():
			if err == nil {
				release(file)
			}
		}
	}()
	select {
	case r := <-results:
		if r.err != nil {
			return nil, r.err
		}
		return func() { release(r.file) }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func lock(path string) (*lockedfile.File, error) {
	for {
		file, err := lockedfile.Edit(path)
		if err != nil {
			return nil, err
		}
		held, err := file.Stat()
		if err != nil {
			release(file)
			return nil, err
		}
		// The last holder has removed the file that this process waited on, unless it died.
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return file, nil
		}
		_ = file.Close() // nothing was written
	}
}

func release(file *lockedfile.File) {
	err := os.Remove(file.Name())
	_ = file.Close()
	if err != nil { // Windows removes only a file that nobody has open
		_ = os.Remove(file.Name())
	}
}
