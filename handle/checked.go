package handle

import "sync/atomic"

// A Checked borrows a handle that must outlive its holder, as a device outlives
// its buffers. It counts nothing and owns nothing; while the ledger is on, each
// use verifies that the handle lives. It may be copied, and is safe for
// concurrent use. The handle of the zero Checked is gone.
type Checked[T any] struct {
	value T
	life  *atomic.Int64
}

// Borrow lends r's handle for as long as any Ref of it is open, or fails with [ErrClosed].
func (r *Ref[T]) Borrow() (Checked[T], error) {
	if !r.open() {
		return Checked[T]{}, ErrClosed
	}
	return Checked[T]{r.cell.value, r.cell.life()}, nil
}

// Within lends a value that has no release of its own and ends with owner's
// handle, as a function ends with its module. It fails with [ErrClosed].
func Within[T, Owner any](owner *Ref[Owner], value T) (Checked[T], error) {
	if !owner.open() {
		return Checked[T]{}, ErrClosed
	}
	return Checked[T]{value, owner.cell.life()}, nil
}

// Get lends the handle. If it has been released, Get fails with [ErrGone] while
// the ledger is on, and otherwise returns the stale value.
func (c Checked[T]) Get() (T, error) {
	if c.life == nil || tracking() && c.life.Load() == 0 {
		var zero T
		return zero, ErrGone
	}
	return c.value, nil
}
