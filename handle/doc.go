// Package handle owns resources that the garbage collector cannot release: C
// objects, device memory, descriptors.
//
//   - A [Scope] releases what one function acquired, however the function ends.
//   - A [Ref] owns one count of a handle that has several holders.
//   - A [Weak] refers to such a handle without keeping it alive.
//   - A [Checked] borrows a handle that must outlive its holder.
//
// The ledger lists live handles with the stacks that acquired them: see [Track]
// for programs and [NoLeaks] for tests. Nothing here is released by a finalizer.
//
// The package needs no cgo, and declares its pairs to pairlint, which checks its
// users with no configuration.
package handle

import "errors"

var (
	// ErrClosed is the error of using an owner after its Close.
	ErrClosed = errors.New("handle: use after Close")
	// ErrGone is the error of a [Weak] or [Checked] whose handle has been released.
	ErrGone = errors.New("handle: the handle has been released")
	// ErrForeignCount is the error of downgrading a [Ref] that comes from [Adopt].
	ErrForeignCount = errors.New("handle: a handle that is counted outside Go has no weak references")
)

// join is [errors.Join], except that a lone error stays itself, so == still works on it.
func join(first, second error) error {
	switch {
	case second == nil:
		return first
	case first == nil:
		return second
	}
	return errors.Join(first, second)
}
