// Package refs holds code that counts references.
package refs

import (
	"errors"

	"fixtures/refs/blob"
)

var errEmpty = errors.New("empty")

// Right: two references, two releases, and the use between them is covered.
func Balanced(p []byte) int {
	b := blob.New(p)
	b.Retain()
	b.Release()
	n := b.Len()
	b.Release()
	return n
}

// Wrong: the extra reference is not dropped on the empty path.
func Weigh(b *blob.Blob) (int, error) {
	b.Retain() // want leak
	n := b.Len()
	if n == 0 {
		return 0, errEmpty
	}
	b.Release()
	return n, nil
}

// Right: a borrowed parameter needs no release.
func Blank(b *blob.Blob) bool { return b.Len() == 0 }

// Wrong: Blank only borrows, so the loaded reference is never dropped.
func BlankFile(path string) bool {
	b, err := blob.Load(path) // want leak
	if err != nil {
		return true
	}
	return Blank(b)
}

// Wrong: two references are released three times.
func Churn(p []byte) {
	b := blob.New(p)
	b.Retain()
	b.Release()
	b.Release()
	b.Release() // want double-release
}

// Right: takes over the caller's reference and drops it.
func consume(b *blob.Blob) int {
	defer b.Release()
	return b.Len()
}

// Right: the retain pays for the reference that consume drops.
func Share(p []byte) int {
	b := blob.New(p)
	defer b.Release()
	b.Retain()
	return consume(b) + b.Len()
}

// Wrong: consume already dropped the only reference.
func Spend(p []byte) int {
	b := blob.New(p)
	n := consume(b)
	b.Release() // want double-release
	return n
}

// Wrong: the length is read after the last release.
func Last(p []byte) int {
	b := blob.New(p)
	b.Release()
	return b.Len() // want use-after-release
}

// Right: a failed TryRetain adds no reference.
func LiveLen(b *blob.Blob) int {
	if !b.TryRetain() {
		return 0
	}
	defer b.Release()
	return b.Len()
}

// Wrong: a successful TryRetain is forgotten when the blob is too small.
func AtLeast(b *blob.Blob, n int) bool {
	if !b.TryRetain() || b.Len() < n { // want leak
		return false
	}
	b.Release()
	return true
}

// Right: the goroutine releases the reference taken for it.
func Async(b *blob.Blob, out chan<- int) {
	b.Retain()
	go func() {
		defer b.Release()
		out <- b.Len()
	}()
}

// Wrong: the reference taken for the receiver is lost when the queue is full.
func Offer(b *blob.Blob, q chan<- *blob.Blob) {
	b.Retain() // want leak
	select {
	case q <- b:
	default:
	}
}

// View is a window that keeps its parent alive.
type View struct {
	parent *blob.Blob
	off    int
}

// Right: the retained parent is stored in the returned view.
func NewView(b *blob.Blob, off int) *View {
	b.Retain()
	return &View{parent: b, off: off}
}

// Wrong: the range check comes after the retain and does not undo it.
func NewCheckedView(b *blob.Blob, off int) (*View, error) {
	b.Retain() // want leak
	if off > b.Len() {
		return nil, errEmpty
	}
	return &View{parent: b, off: off}, nil
}

// Right: drops the reference the view holds.
func (v *View) Close() { v.parent.Release() }

// Right: the new parent is retained and stored, the old one released.
func (v *View) Rebase(b *blob.Blob) {
	b.Retain()
	v.parent.Release()
	v.parent = b
}

// Right: the local reference is dropped while the view keeps its own.
func ViewOf(p []byte) *View {
	b := blob.New(p)
	defer b.Release()
	return NewView(b, 0)
}

// Wrong: the view is never closed, so its reference on the parent stays.
func Remaining(b *blob.Blob, off int) int {
	v := NewView(b, off) // want leak
	return b.Len() - v.off
}

// Wrong: the caller's function can panic while the extra reference is held.
func Visit(b *blob.Blob, fn func(int)) {
	b.Retain() // want panic-leak
	fn(b.Len())
	b.Release()
}

func consumeTagged(t *blob.Tagged) int {
	defer t.Release()
	return t.Len()
}

// Right: a release and the embedded one that it calls are one.
func Forwarded() int { return consumeTagged(blob.NewTagged("a")) }

// Wrong: the helper has released it.
func ForwardedTwice() {
	t := blob.NewTagged("a")
	consumeTagged(t)
	t.Release() // want double-release
}
