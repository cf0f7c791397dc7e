// Package helper holds functions that no rule names, so that an analyzer must
// know them by their summaries. Nothing in it deserves a finding.
package helper

import "example.com/sample/res"

// Get always acquires.
func Get() *res.Handle { return res.Get() }

// Open acquires or fails.
func Open() (*res.Handle, error) { return res.Open() }

// Prepare acquires, or fails having released.
func Prepare() (*res.Handle, error) {
	h, err := res.Open()
	if err != nil {
		return nil, err
	}
	if err := res.Step(); err != nil {
		h.Free()
		return nil, err
	}
	return h, nil
}

// MustOpen acquires or panics.
func MustOpen() *res.Handle {
	h, err := res.Open()
	Must(err)
	return h
}

// Peek never releases.
func Peek(h *res.Handle) { h.Use() }

// Same returns its argument.
func Same(h *res.Handle) *res.Handle {
	h.Use()
	return h
}

// Free always releases.
func Free(h *res.Handle) { h.Free() }

// FreeIfSet releases all but nil, one call further down.
func FreeIfSet(h *res.Handle) {
	if h != nil {
		Free(h)
	}
}

// FreeIf releases if it is told to.
func FreeIf(h *res.Handle, free bool) {
	if free {
		h.Free()
	}
}

// Consume releases only on success.
func Consume(h *res.Handle) error {
	if err := res.Step(); err != nil {
		return err
	}
	h.Free()
	return nil
}

// FreeUnlessPanic releases or panics.
func FreeUnlessPanic(h *res.Handle) {
	Check1()
	h.Free()
}

// FreeDespitePanic always releases, and may panic.
func FreeDespitePanic(h *res.Handle) {
	defer h.Free()
	Check1()
}

// FreeAll releases every element.
func FreeAll(list []*res.Handle) {
	for _, h := range list {
		h.Free()
	}
}

// Drop releases one count.
func Drop(b *res.Blob) { b.Release() }

// Keep adds one count.
func Keep(b *res.Blob) *res.Blob {
	b.Retain()
	return b
}
