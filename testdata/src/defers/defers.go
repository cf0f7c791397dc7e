// Package defers holds cleanup that runs later than it is written.
package defers

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"

	"fixtures/pool"
)

var errShort = errors.New("short")

// Right: the deferred closure closes and reports the error.
func Save(path string, p []byte) (err error) {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	defer func() {
		if cerr := f.Close(); err == nil {
			err = cerr
		}
	}()
	_, err = f.Write(p)
	return err
}

// Right: returning the inner err assigns the named result before the defer runs.
func OpenAt(path string, off int64) (_ *os.File, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if _, err := f.Seek(off, io.SeekStart); err != nil {
		return nil, err
	}
	return f, nil
}

// Wrong: the result is unnamed and the failing err is a shadow, so the defer sees nil.
func OpenTail(path string) (*os.File, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if _, err := f.Seek(0, io.SeekEnd); err != nil {
		return nil, err
	}
	return f, nil
}

// Wrong: err is passed at defer time, when it is always nil.
func OpenSized(path string, n int64) (_ *os.File, err error) {
	f, err := os.Create(path) // want leak
	if err != nil {
		return nil, err
	}
	defer func(err error) {
		if err != nil {
			f.Close()
		}
	}(err)
	if err = f.Truncate(n); err != nil {
		return nil, err
	}
	return f, nil
}

// Right: the flag is set only on the path that hands the connection over.
func Greet(addr string) (net.Conn, error) {
	c, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	ok := false
	defer func() {
		if !ok {
			c.Close()
		}
	}()
	if _, err := c.Write([]byte("hi")); err != nil {
		return nil, err
	}
	ok = true
	return c, nil
}

// Wrong: the flag is set before the last step that can fail.
func Prime(p []byte) (*pool.Buffer, error) {
	b := pool.NewBuffer(64) // want leak
	done := false
	defer func() {
		if !done {
			b.Free()
		}
	}()
	n := b.Fill(p)
	done = true
	if n < 8 {
		return nil, errShort
	}
	return b, nil
}

// Right: cleanup is set to nil only when the buffer is returned.
func Prepare(p []byte) (*pool.Buffer, error) {
	b := pool.NewBuffer(64)
	cleanup := b.Free
	defer func() {
		if cleanup != nil {
			cleanup()
		}
	}()
	if b.Fill(p) == 0 {
		return nil, errShort
	}
	cleanup = nil
	return b, nil
}

// Wrong: the defer bound the first file, so the second is never closed.
func Concat(a, b string, w io.Writer) error {
	f, err := os.Open(a)
	if err != nil {
		return err
	}
	defer f.Close()
	io.Copy(w, f)
	f, err = os.Open(b) // want leak
	if err != nil {
		return err
	}
	_, err = io.Copy(w, f)
	return err
}

// Wrong: the closure sees only the last value of b, so the first buffer is lost.
func Widen(p []byte) int {
	b := pool.NewBuffer(16) // want leak
	defer func() { b.Free() }()
	if b.Fill(p) < len(p) {
		b = pool.NewBuffer(len(p))
	}
	return b.Fill(p)
}

// Right: the old buffer is freed by hand and the closure frees the current one.
func Regrow(p []byte) int {
	b := pool.NewBuffer(16)
	defer func() { b.Free() }()
	if b.Fill(p) < len(p) {
		b.Free()
		b = pool.NewBuffer(len(p))
	}
	return b.Fill(p)
}

// Right: each defer binds the value the variable had at that moment.
func Twice(p, q []byte) int {
	b := pool.NewBuffer(16)
	defer b.Free()
	n := b.Fill(p)
	b = pool.NewBuffer(32)
	defer b.Free()
	return n + b.Fill(q)
}

// Wrong: the defer comes after a return that the second open can trigger.
func CopyFile(dst, src string) error {
	in, err := os.Open(src) // want leak
	if err != nil {
		return err
	}
	out, err := os.Create(dst)
	if err != nil {
		return err
	}
	defer in.Close()
	defer out.Close()
	_, err = io.Copy(out, in)
	return err
}

// Right: defers pile up in the loop, but all of them run.
func CatAll(w io.Writer, paths []string) error {
	for _, p := range paths {
		f, err := os.Open(p)
		if err != nil {
			return err
		}
		defer f.Close()
		if _, err := io.Copy(w, f); err != nil {
			return err
		}
	}
	return nil
}

// Wrong: the method value is bound to the small buffer, not to its replacement.
func Count(p []byte) int {
	b := pool.NewBuffer(8)
	free := b.Free
	defer free()
	if len(p) > 8 {
		b = pool.NewBuffer(len(p)) // want leak
	}
	return b.Fill(p)
}

// Right: the caller gets the function that closes the file.
func Scratch() (string, func(), error) {
	f, err := os.CreateTemp("", "s")
	if err != nil {
		return "", nil, err
	}
	return f.Name(), func() {
		f.Close()
		os.Remove(f.Name())
	}, nil
}

// Right: the returned cleanup is deferred at once.
func ScratchMode() error {
	name, cleanup, err := Scratch()
	if err != nil {
		return err
	}
	defer cleanup()
	return os.Chmod(name, 0o400)
}

// Wrong: the returned cleanup is skipped when Chmod fails.
func ScratchShare() error {
	name, cleanup, err := Scratch() // want leak
	if err != nil {
		return err
	}
	if err := os.Chmod(name, 0o644); err != nil {
		return err
	}
	cleanup()
	return nil
}

// Right: OnceFunc makes the early call and the deferred call one free.
func Early(p []byte, out chan<- int) {
	b := pool.NewBuffer(64)
	free := sync.OnceFunc(b.Free)
	defer free()
	n := b.Fill(p)
	if n == 0 {
		return
	}
	free()
	out <- n
}

// Right: the listener is closed when the context ends.
func Reserve(ctx context.Context, addr string) (string, error) {
	l, err := net.Listen("tcp", addr)
	if err != nil {
		return "", err
	}
	context.AfterFunc(ctx, func() { l.Close() })
	return l.Addr().String(), nil
}

// Wrong: after the explicit free the deferred one runs on the same buffer.
func Flush(p []byte) error {
	b := pool.NewBuffer(64)
	defer b.Free() // want double-release
	if b.Fill(p) == 0 {
		b.Free()
		return errShort
	}
	return nil
}
