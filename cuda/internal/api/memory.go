package api

import (
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// Bytes returns n bytes at an address that C gave. They stay their owner's.
func Bytes(addr uintptr, n int) []byte { return unsafe.Slice(At[byte](addr), n) }

// At returns an address that C gave as a pointer.
func At[T any](addr uintptr) *T { return *(**T)(unsafe.Pointer(&addr)) }

// BytesOf returns the memory of *p.
func BytesOf[T any](p *T) []byte { return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p)) }

// Address returns where the elements of s start. They must be pinned, on the heap
// and kept alive, or not Go's.
func Address[T any](s []T) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(s))) }

var verdicts sync.Map // reflect.Type to verdict

type verdict struct{ err error }

// CheckPlain says why values of type t cannot be given to a device as bytes, or returns nil.
func CheckPlain(t reflect.Type) error {
	if v, ok := verdicts.Load(t); ok {
		return v.(verdict).err
	}
	var err error
	if t.Size() == 0 {
		err = fmt.Errorf("%v has no size", t)
	} else if p := pointerIn(t); p == t {
		err = fmt.Errorf("%v holds a Go pointer", t)
	} else if p != nil {
		err = fmt.Errorf("%v holds a Go pointer, in its %v", t, p)
	}
	verdicts.Store(t, verdict{err})
	return err
}

// pointerIn returns the first part of t that holds a pointer, or nil.
func pointerIn(t reflect.Type) reflect.Type {
	switch t.Kind() {
	case reflect.Array:
		return pointerIn(t.Elem())
	case reflect.Struct:
		for field := range t.Fields() {
			if p := pointerIn(field.Type); p != nil {
				return p
			}
		}
	case reflect.Chan, reflect.Func, reflect.Interface, reflect.Map, reflect.Pointer, reflect.Slice, reflect.String, reflect.UnsafePointer:
		return t
	}
	return nil
}
