package native

import (
	"errors"
	"fmt"
	"slices"
)

// Emulate returns a Func that calls impl where another would call C, for a fake
// of a C library. Its calls are checked as any other's, but make no foreign call,
// which the race detector would take for synchronization.
//
// impl borrows the arguments, one word each, as C would get them, and its result
// is cut to the declared width. The signature can have no float by value.
//
// t owns the Func but does not list it, since C could not call it.
func (t *Table) Emulate(name string, impl func(args []uintptr) uintptr, sig Signature, flags Flags) (*Func, error) {
	f, err := declare(name, sig, flags)
	switch {
	case err != nil:
		return nil, err
	case impl == nil:
		return nil, errors.New("native: the function to emulate with is nil")
	case f.result.float() || slices.ContainsFunc(f.params, func(p ctype) bool { return p.float() }):
		return nil, fmt.Errorf("%w %q: a float by value cannot be emulated", ErrSignature, sig)
	case t.rows.Load() == nil:
		return nil, ErrClosed
	}
	f.emulated, f.table = impl, t.memory
	return f, nil
}
