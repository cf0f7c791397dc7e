package native

import (
	"fmt"
	"math"
	"unsafe"
)

// An Arg is one argument of [Func.Call]. It borrows what it points to, and C may
// use that memory only until the call returns. As with cgo, Go pointers stored in
// that memory must be pinned. An Arg may be copied and used again; the zero Arg
// fits no parameter.
type Arg struct {
	ptr  unsafe.Pointer
	word uint64 // a number, an address, or the size of what ptr points to
	kind argKind
	elem byte // the letter of what ptr points to, or 0 if it has none
}

type argKind uint8

const (
	argNatural argKind = iota + 1
	argNegative
	argBool
	argFloat
	argRaw
	argPointer
	argOut
	argString
)

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

// Scalar is any type that [Out] can carry. A pointer that C writes is a uintptr.
type Scalar interface {
	Integer | ~float32 | ~float64 | ~bool
}

// Int is an argument for any integer parameter whose range holds v.
func Int[T Integer](v T) Arg {
	if v < 0 {
		return Arg{kind: argNegative, word: uint64(v)}
	}
	return Arg{kind: argNatural, word: uint64(v)}
}

// Bool is an argument for a ? parameter.
func Bool(v bool) Arg {
	if v {
		return Arg{kind: argBool, word: 1}
	}
	return Arg{kind: argBool}
}

// Float is an argument for a d parameter, or, rounded, for an f.
func Float(v float64) Arg { return Arg{kind: argFloat, word: math.Float64bits(v)} }

// Raw is a handle or address that came from C, for any pointer or integer
// parameter that holds it. Raw(0) is NULL. It must not be the address of Go memory.
func Raw(h uintptr) Arg { return Arg{kind: argRaw, word: uint64(h)} }

// Ptr lends *p to C, for a p parameter or a pointer to the matching type. It makes
// *p escape to the heap, where a growing stack cannot move it; [Out] does not.
func Ptr[T any](p *T) Arg {
	if escape.never {
		escape.sink = unsafe.Pointer(p)
	}
	return Arg{kind: argPointer, ptr: unsafe.Pointer(p), elem: letterOf[T]()}
}

// escape makes the compiler believe that a pointer is stored in a global.
var escape struct {
	never bool
	sink  unsafe.Pointer
}

// Slice lends the elements of s to C, as [Ptr] does. An empty slice is NULL.
func Slice[T any](s []T) Arg {
	if len(s) == 0 {
		return Ptr[T](nil)
	}
	return Ptr(&s[0])
}

// Out is an out-parameter, for a p parameter or a pointer to the matching type.
// C gets a copy of *p that is copied back after the call, whether it fails or
// not, so *p can stay on the stack. A nil p is NULL.
func Out[T Scalar](p *T) Arg {
	return Arg{kind: argOut, ptr: unsafe.Pointer(p), word: uint64(unsafe.Sizeof(*p)), elem: letterOf[T]()}
}

// String lends C a NUL-terminated copy of s, for an s or p parameter. A string
// that contains NUL fits no parameter.
func String(s string) Arg {
	return Arg{kind: argString, ptr: unsafe.Pointer(unsafe.StringData(s)), word: uint64(len(s))}
}

// bytes returns the memory of an Out or String.
func (a *Arg) bytes() []byte { return unsafe.Slice((*byte)(a.ptr), a.word) }

func (a *Arg) describe() string {
	switch a.kind {
	case argNatural:
		return fmt.Sprintf("the integer %d", a.word)
	case argNegative:
		return fmt.Sprintf("the integer %d", int64(a.word))
	case argBool:
		return "a bool"
	case argFloat:
		return "a float"
	case argRaw:
		return fmt.Sprintf("the raw handle %#x", a.word)
	case argString:
		if a.hasNUL() {
			return "a string that contains NUL"
		}
		return "a string"
	case argPointer, argOut:
		if a.elem == 0 {
			return "a pointer to a composite type"
		}
		return fmt.Sprintf("a pointer of type &%c", a.elem)
	}
	return "the zero Arg"
}
