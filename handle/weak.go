package handle

// A Weak refers to a shared handle without keeping it alive, as a child does to
// the parent that owns it. It owns nothing, may be copied, and is safe for
// concurrent use. The handle of the zero Weak is gone.
type Weak[T any] struct {
	cell *cell[T]
}

// Downgrade returns a weak reference to r's handle; r keeps its count. It fails
// with [ErrClosed], or with [ErrForeignCount] if the handle was adopted, since Go
// cannot then tell when it ends.
func (r *Ref[T]) Downgrade() (Weak[T], error) {
	switch {
	case !r.open():
		return Weak[T]{}, ErrClosed
	case r.cell.foreign != nil:
		return Weak[T]{}, ErrForeignCount
	}
	return Weak[T]{r.cell}, nil
}

// Upgrade returns a new Ref, which the caller owns, or fails with [ErrGone].
//
//pairlint:acquire
func (w Weak[T]) Upgrade() (*Ref[T], error) {
	if w.cell == nil || !w.cell.hold() {
		return nil, ErrGone
	}
	return new(Ref[T]).own(w.cell), nil
}
