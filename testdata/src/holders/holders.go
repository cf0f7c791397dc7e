// Package holders holds handles that are released through something else.
package holders

import (
	"bufio"
	"io"
	"os"
	"syscall"

	"fixtures/owners/fsx"
	"fixtures/pool"
	"fixtures/refs/blob"
)

// Row is read once.
type Row interface{ Scan() error }

type row os.File

func (r *row) Scan() error { return (*os.File)(r).Close() }

// Right: the file goes to the caller under another type.
func Query(path string) Row {
	f, _ := os.Open(path)
	return (*row)(f)
}

// Right: a Row has no Close to call.
func One(path string) error { return Query(path).Scan() }

// Wrong: a bufio.Reader cannot close what it reads.
func Buffered(path string) (*bufio.Reader, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return nil, err
	}
	return bufio.NewReader(f), nil
}

type base struct{ data *blob.Blob }

func (b *base) Close() { b.data.Release() }

// Derived is closed by the method that it promotes.
type Derived struct{ base }

// Right: nothing selects the embedded field, yet Close reaches it.
func NewDerived(data *blob.Blob) *Derived {
	data.Retain()
	return &Derived{base{data}}
}

// Right: a copy of the struct is released as well as the original.
func Copied() {
	buffers := make([]pool.Buffer, 1)
	buffers[0] = *pool.NewBuffer(8)
	defer buffers[0].Free()
}

// Batch keeps its parts alive.
type Batch struct{ parts []*blob.Blob }

// Right: each part is retained for the batch that holds a copy of the slice.
func NewBatch(parts []*blob.Blob) *Batch {
	b := &Batch{parts: make([]*blob.Blob, len(parts))}
	copy(b.parts, parts)
	for _, part := range b.parts {
		part.Retain()
	}
	return b
}

// Right: releases every part.
func (b *Batch) Close() {
	for _, part := range b.parts {
		part.Release()
	}
}

func compact(b *blob.Blob) *blob.Blob {
	if b.Len() < 8 {
		b.Retain()
		return b
	}
	return blob.New(nil)
}

// Right: the result has a count of its own, whether or not it is the argument.
func Compacted() {
	b := blob.New(nil)
	defer b.Release()
	c := compact(b)
	defer c.Release()
}

// CloseFunc is a hook for tests.
var CloseFunc = syscall.Close

type socket struct{ fd int }

func (s *socket) Close() error { return CloseFunc(s.fd) }

// Right: the descriptor is closed through a function variable.
func Hooked(path string) error {
	fd, err := syscall.Open(path, syscall.O_RDONLY, 0)
	if err != nil {
		return err
	}
	s := &socket{fd}
	return s.Close()
}

type config struct{ log *os.File }

type session struct{ config *config }

func provision(c *config, path string) (session, error) {
	f, err := os.Create(path)
	if err != nil {
		return session{}, err
	}
	c.log = f
	return session{c}, nil
}

// Right: the result leads to the argument that was filled.
func Provisioned(path string) error {
	s, err := provision(new(config), path)
	if err != nil {
		return err
	}
	return s.config.log.Close()
}

// Wrong: the field is overwritten while it holds the first file.
func Reopened(a, b string) (err error) {
	c := new(config)
	if c.log, err = os.Open(a); err != nil { // want leak
		return err
	}
	if c.log, err = os.Open(b); err != nil {
		return err
	}
	return c.log.Close()
}

// Right: the loop closes both.
func Both(a, b *os.File) {
	for _, c := range []io.Closer{a, b} {
		c.Close()
	}
}

// Right: a map of handles is released by a loop over it.
func Mapped(names []string) {
	open := map[string]*pool.Buffer{}
	for _, name := range names {
		open[name] = pool.NewBuffer(8)
	}
	for _, b := range open {
		b.Free()
	}
}

// Wrong: the map is dropped.
func Unmapped(names []string) int {
	open := map[string]*pool.Buffer{}
	for _, name := range names {
		open[name] = pool.NewBuffer(8) // want leak
	}
	return len(open)
}

// Wrong: the goroutine closes the file on only one of its paths.
func Spawned(path string, skip func() bool) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return
	}
	go func() {
		if skip() {
			return
		}
		f.Close()
	}()
}

type node struct {
	next *node
	buf  *pool.Buffer
}

// Right: a walk along a list ends.
func (n *node) free() {
	for ; n != nil; n = n.next {
		n.buf.Free()
	}
}

func compactAgain(b *blob.Blob) *blob.Blob { return compact(b) }

// Right: the same through a wrapper.
func CompactedAgain() {
	b := blob.New(nil)
	defer b.Release()
	c := compactAgain(b)
	defer c.Release()
}

// Right: one of the two holders in the sink can close the file.
func Sunk(path string) (io.Closer, error) {
	f, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return fsx.Sink(f), nil
}

func verifyInner(fn func()) { fn() }

func verify(fn func()) { verifyInner(fn) }

// Right: a function that is only borrowed can still be called.
func Verified() {
	b := pool.NewBuffer(8)
	verify(func() { b.Free() })
}
