package cuda

import "github.com/pairlint/pairlint/handle"

// share returns the first Ref of value, whose release closes owned, and points self at it.
//
//pairlint:takes owned
func share[T any](value T, self *handle.Weak[T], owned *handle.Scope) *handle.Ref[T] {
	ref := handle.New(value, func(T) error { return owned.Close() })
	*self, _ = ref.Downgrade() // A new Ref is open, and counted in Go.
	return ref
}

// use is [handle.Ref.Use] with an error that says what was closed.
func use[T any](ref *handle.Ref[T], kind string, f func(T) error) error {
	open := false
	err := ref.Use(func(value T) error {
		open = true
		return f(value)
	})
	if !open {
		return closedError(kind)
	}
	return err
}

// keep adds a count of ref's handle to s, and lends the Ref that stands for it.
func keep[T any](s *handle.Scope, ref *handle.Ref[T], kind string) (*handle.Ref[T], error) {
	clone, err := ref.Clone()
	if err != nil {
		return nil, closedError(kind)
	}
	s.Add(clone)
	return clone, nil
}

// orZero lets a nil owner behave as a zero one, which is closed.
func orZero[T any](owner *T) (fields T) {
	if owner != nil {
		fields = *owner
	}
	return fields
}
