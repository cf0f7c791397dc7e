// Package iterators holds range-over-func loops and the calls that they defer.
package iterators

import (
	"slices"

	"fixtures/pool"
	"fixtures/refs/blob"
)

// Right: a call that the body defers runs when the function returns.
func Deferred(sizes []int) {
	for n := range slices.Values(sizes) {
		b := pool.NewBuffer(n)
		defer b.Free()
	}
}

// Wrong: the second turn frees again.
func Again(sizes []int) {
	b := pool.NewBuffer(8) // want leak
	for range slices.Values(sizes) {
		b.Free() // want double-release
	}
}

// Right: each turn defers the release of its own count.
func Counted(b *blob.Blob, more func() bool) {
	for b.Len() > 0 {
		b.Retain()
		defer b.Release()
	}
}

// Wrong: a deferred call that concerns another handle does not hide this one.
func Other(fail bool) {
	a := pool.NewBuffer(8)
	defer func() { a.Free() }()
	b := pool.NewBuffer(8) // want panic-leak
	if fail {
		panic("failed")
	}
	b.Free()
}
