package cuda

import (
	"fmt"
	"unsafe"

	"github.com/pairlint/pairlint/native"
)

// MaxInline is how many indices an [IndexArray] holds without allocating, and the
// length of the array that [IndexArray.ByValue] passes.
const MaxInline = 8

// Index is the type that a kernel or C function wants its indices in.
type Index interface{ ~int32 | ~int64 }

// An IndexArray hands a shape or strides to code that wants 32- or 64-bit indices.
// It owns nothing that needs releasing, may be copied, and is safe for concurrent
// use. The zero IndexArray stands for a nil slice.
type IndexArray[T Index] struct {
	outside []T // the borrowed slice, or a narrowed one that is too long for inline
	inline  [MaxInline]T
	length  int
	present bool // it was not made from nil
}

// NewIndexArray converts values, or fails with [ErrSize] if one does not fit T. For
// 64 bits it borrows them, so they must not change while it is in use. For 32 bits it
// copies them, and allocates only if there are more than [MaxInline].
func NewIndexArray[T Index](values []int64) (IndexArray[T], error) {
	a := IndexArray[T]{length: len(values), present: values != nil}
	if sizeOf[T]() == sizeOf[int64]() && len(values) > 0 {
		a.outside = unsafe.Slice((*T)(unsafe.Pointer(&values[0])), len(values))
		return a, nil
	}
	if len(values) > MaxInline {
		a.outside = make([]T, len(values))
	}
	narrow := a.Values()
	for i, v := range values {
		if narrow[i] = T(v); int64(narrow[i]) != v {
			return IndexArray[T]{}, fmt.Errorf("%w: index %d is %d, which does not fit 32 bits", ErrSize, i, v)
		}
	}
	return a, nil
}

// Len returns the number of indices.
func (a *IndexArray[T]) Len() int { return a.length }

// Values lends the indices, which must not be changed. It is nil if a was made from nil.
func (a *IndexArray[T]) Values() []T {
	switch {
	case !a.present:
		return nil
	case a.outside != nil:
		return a.outside
	}
	return a.inline[:a.length]
}

// Pointer lends the indices to a C function for one call, through cgo or, with
// [IndexArray.Native], package native. It is nil only if a was made from nil.
func (a *IndexArray[T]) Pointer() *T { return unsafe.SliceData(a.Values()) }

// Native is [IndexArray.Pointer] as an argument of [native.Func.Call].
func (a *IndexArray[T]) Native() native.Arg { return native.Ptr(a.Pointer()) }

// ByValue passes the indices to a kernel as a struct { T v[8]; }, padded with zeros.
// It allocates nothing. With more than [MaxInline], the launch fails with [ErrSize].
func (a *IndexArray[T]) ByValue() Arg {
	if a.length > MaxInline {
		return Arg{err: fmt.Errorf("%w: %d indices do not fit the %d that go by value", ErrSize, a.length, MaxInline)}
	}
	arg := Arg{size: MaxInline * int(sizeOf[T]())}
	copy(arg.inline[:], a.bytes())
	return arg
}

// ByPointer passes the indices to a kernel as a const T *, which is null if a was made
// from nil. A kernel cannot read Go memory, so the launch copies them into pooled
// pinned memory, and holds that until it completes, or for the life of its graph.
func (a *IndexArray[T]) ByPointer() Arg {
	if !a.present {
		return Null()
	}
	arg := argOf(a.bytes())
	arg.staged = true
	return arg
}

func (a *IndexArray[T]) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(a.Pointer())), a.length*int(sizeOf[T]()))
}
