// Package skippedcallback leaves the release to a callback that the callee calls only on some paths.
package skippedcallback

import (
	"io"
	"os"
	"sync"

	"fixtures/inferred/skippedcallback/send"
)

// Wrong: a failed copy skips the callback.
func File(w io.Writer, name string) error {
	f, err := os.Open(name) // want leak
	if err != nil {
		return err
	}
	return send.Copy(w, f, func() { f.Close() })
}

// Right: this callee always calls it.
func FileThen(w io.Writer, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	return send.CopyThen(w, f, func() { f.Close() })
}

type Journal struct {
	mu  sync.Mutex
	out io.Writer
}

// Wrong: a failed copy leaves the journal locked.
func (j *Journal) Append(r io.Reader) error {
	j.mu.Lock() // want leak
	return send.Copy(j.out, r, j.mu.Unlock)
}

// Right: this callee always unlocks.
func (j *Journal) AppendThen(r io.Reader) error {
	j.mu.Lock()
	return send.CopyThen(j.out, r, j.mu.Unlock)
}

// Wrong: a refused job never closes the file.
func Later(r *send.Runner, w io.Writer, name string) error {
	f, err := os.Open(name) // want leak
	if err != nil {
		return err
	}
	r.Go(func() {
		defer f.Close()
		io.Copy(w, f)
	})
	return nil
}

// Right: the caller closes it when the job is refused.
func LaterClosed(r *send.Runner, w io.Writer, name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	started := r.Go(func() {
		defer f.Close()
		io.Copy(w, f)
	})
	if !started {
		f.Close()
	}
	return nil
}
