package handle

import "sync/atomic"

// A cell holds a handle and releases it when its count reaches zero.
//
// The Refs of a handle that is counted in Go share one cell. Each Ref of an
// adopted handle has a cell of its own, which stands for one foreign count and
// keeps a concurrent Close from releasing it under a retain or a Use.
type cell[T any] struct {
	count   atomic.Int64
	value   T
	release func(T) error
	foreign *foreign[T] // nil if the handle is counted in Go
}

// foreign is what the cells of one adopted handle share.
type foreign[T any] struct {
	cells  atomic.Int64
	retain func(T) error
}

// hold adds a count, unless the handle is gone.
func (c *cell[T]) hold() bool {
	for {
		n := c.count.Load()
		if n == 0 {
			return false
		}
		if c.count.CompareAndSwap(n, n+1) {
			return true
		}
	}
}

// drop gives a count back.
func (c *cell[T]) drop() error {
	if c.count.Add(-1) > 0 {
		return nil
	}
	return c.end()
}

func (c *cell[T]) end() error {
	if c.foreign != nil {
		c.foreign.cells.Add(-1)
	}
	if c.release == nil {
		return nil
	}
	return c.release(c.value)
}

// life returns a counter that is positive while any Ref keeps the handle alive.
func (c *cell[T]) life() *atomic.Int64 {
	if c.foreign != nil {
		return &c.foreign.cells
	}
	return &c.count
}

// newCell returns a cell with a count of one.
func newCell[T any](value T, release func(T) error, f *foreign[T]) *cell[T] {
	c := &cell[T]{value: value, release: release, foreign: f}
	c.count.Store(1)
	if f != nil {
		f.cells.Add(1)
	}
	return c
}
