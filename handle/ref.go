package handle

import (
	"errors"
	"reflect"
	"sync/atomic"
)

// A Ref owns one count of a shared handle. Each holder has a Ref of its own and
// closes it. A Ref gives its count back at most once, so one holder's second
// Close cannot take another's count.
//
// A Ref is safe for concurrent use, Close included. It must not be copied. A nil
// or zero Ref behaves as a closed one.
type Ref[T any] struct {
	cell   *cell[T]
	ticket *Ticket
	closed atomic.Bool
}

// New takes value, and returns its first Ref, which the caller owns. The count
// is kept in Go: release is called once, by whichever goroutine gives the last
// count back. It may be nil if there is nothing to release.
//
//pairlint:acquire
//pairlint:takes value
func New[T any](value T, release func(T) error) *Ref[T] {
	return new(Ref[T]).own(newCell(value, release, nil))
}

// Adopt takes one count of a handle that counts its own holders, and returns a
// Ref, which the caller owns. Every Clone calls retain, and every Ref calls
// release once. Both must be safe for concurrent use if the Refs are so used.
//
//pairlint:acquire
//pairlint:takes value
func Adopt[T any](value T, retain, release func(T) error) *Ref[T] {
	return new(Ref[T]).own(newCell(value, release, &foreign[T]{retain: retain}))
}

// own makes a zero Ref the owner of a count that the caller has added to c.
func (r *Ref[T]) own(c *cell[T]) *Ref[T] {
	r.cell = c
	if tracking() {
		r.ticket = enter("Ref[" + reflect.TypeFor[T]().String() + "]")
	}
	return r
}

func (r *Ref[T]) open() bool { return r != nil && r.cell != nil && !r.closed.Load() }

// Clone returns another Ref of the same handle, which the caller owns. It fails
// with [ErrClosed], or with the error of an adopted handle's retain.
//
//pairlint:acquire
func (r *Ref[T]) Clone() (*Ref[T], error) { return r.cloneInto(new(Ref[T])) }

// cloneInto is apart from Clone so that Clone is inlined, and a clone that does
// not outlive its function stays on the stack.
func (r *Ref[T]) cloneInto(clone *Ref[T]) (*Ref[T], error) {
	if !r.open() {
		return nil, ErrClosed
	}
	c := r.cell
	if c.foreign != nil {
		return r.cloneForeign(clone)
	}
	if !c.hold() {
		return nil, ErrClosed
	}
	if tracking() {
		return clone.own(c), nil
	}
	clone.cell = c // as own does, without the call
	return clone, nil
}

var errNoRetain = errors.New("handle: Clone of a handle that was adopted with a nil retain")

func (r *Ref[T]) cloneForeign(clone *Ref[T]) (*Ref[T], error) {
	f := r.cell.foreign
	if f.retain == nil {
		return nil, errNoRetain
	}
	var retained *cell[T]
	err := r.Use(func(value T) error {
		if err := f.retain(value); err != nil {
			return err
		}
		retained = newCell(value, r.cell.release, f)
		return nil
	})
	switch {
	case err == nil:
		return clone.own(retained), nil
	case retained != nil:
		// r was closed meanwhile, and its release failed.
		return nil, join(err, retained.drop())
	}
	return nil, err
}

// Get lends the handle until r is closed, or fails with [ErrClosed]. If another
// goroutine may close r meanwhile, call [Ref.Use] instead.
func (r *Ref[T]) Get() (T, error) {
	if !r.open() {
		var zero T
		return zero, ErrClosed
	}
	return r.cell.value, nil
}

// Use lends the handle to f and returns f's error, or fails with [ErrClosed].
// The handle lives until f ends even if r is closed meanwhile; a release that
// was put off for that reason happens here, and its error is joined to f's.
func (r *Ref[T]) Use(f func(T) error) (err error) {
	if !r.open() || !r.cell.hold() {
		return ErrClosed
	}
	defer func() { err = join(err, r.cell.drop()) }()
	return f(r.cell.value)
}

// Close gives r's count back, and returns the error of the release if that
// causes one. A release that fails is not tried again. Later calls return nil.
//
//pairlint:release repeat
func (r *Ref[T]) Close() error {
	if r == nil || r.cell == nil || r.closed.Swap(true) {
		return nil
	}
	r.ticket.End()
	return r.cell.drop()
}
