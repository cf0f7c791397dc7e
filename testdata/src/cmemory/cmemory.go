// Package cmemory holds C memory in structs, arrays and wrappers.
package cmemory

/*
#include <stdlib.h>
#include <string.h>
typedef struct { char *name; char **tags; int n; } options;
static int configure(options *o) { return o->n; }
static int run(char **argv) { return argv[0] == NULL; }
*/
import "C"

import (
	"errors"
	"unsafe"
)

var errC = errors.New("failed")

func fill(o *C.options, name string) { o.name = C.CString(name) }

func empty(o *C.options) { C.free(unsafe.Pointer(o.name)) }

// Right: one helper fills the struct and another empties it.
func Configure(name string) bool {
	var o C.options
	fill(&o, name)
	defer empty(&o)
	return C.configure(&o) == 0
}

// Wrong: the struct is filled and dropped.
func Probe(name string) bool {
	var o C.options
	fill(&o, name) // want leak
	return C.configure(&o) == 0
}

// Wrong: the struct is freed, and the string in it is not.
func Heap(name string) {
	o := (*C.options)(C.calloc(1, C.sizeof_options))
	o.name = C.CString(name) // want leak
	C.configure(o)
	C.free(unsafe.Pointer(o))
}

// Right: an array in C memory, through a pointer to a large Go array.
func Run(args []string) int {
	argv := C.calloc(C.size_t(len(args)+1), C.size_t(unsafe.Sizeof(uintptr(0))))
	defer C.free(argv)
	view := (*[1 << 20]*C.char)(argv)[:len(args):len(args)]
	for i, arg := range args {
		view[i] = C.CString(arg)
		defer C.free(unsafe.Pointer(view[i]))
	}
	return int(C.run((**C.char)(argv)))
}

func optional(s string) *C.char {
	if s == "" {
		return nil
	}
	return C.CString(s)
}

func free(p *C.char) {
	if p != nil {
		C.free(unsafe.Pointer(p))
	}
}

// Right: both helpers allow for nil.
func Optional(s string) {
	p := optional(s)
	defer free(p)
	C.configure(&C.options{name: p})
}

// Wrong: the helper has freed it already.
func Again(s string) {
	p := C.CString(s)
	free(p)
	C.free(unsafe.Pointer(p)) // want double-release
}

// Right: freeing nil is harmless.
func Cleared(s string) {
	p := C.CString(s)
	defer func() { C.free(unsafe.Pointer(p)) }()
	C.free(unsafe.Pointer(p))
	p = nil
}

// Wrong: the block is written after it was freed.
func Written() {
	p := (*C.int)(C.malloc(4))
	C.free(unsafe.Pointer(p))
	*p = 1 // want use-after-release
}

// Buffer owns a block.
type Buffer struct{ p unsafe.Pointer }

// Right: Free releases the block.
func NewBuffer(n int) *Buffer { return &Buffer{C.malloc(C.size_t(n))} }

// Right: a second call frees nil.
func (b *Buffer) Free() {
	C.free(b.p)
	b.p = nil
}

// Right: so two calls are harmless.
func FreedTwice() {
	b := NewBuffer(8)
	defer b.Free()
	b.Free()
}

// Wrong: the second buffer's failure strands the first.
func Two(n int) (*Buffer, *Buffer, error) {
	a := NewBuffer(n) // want leak
	if n > 1<<20 {
		return nil, nil, errC
	}
	return a, NewBuffer(n), nil
}

// Right: the slice is a view of the block, and is freed as one.
func Bytes(n int) {
	data := unsafe.Slice((*byte)(C.malloc(C.size_t(n))), n)
	defer C.free(unsafe.Pointer(unsafe.SliceData(data)))
	clear(data)
}

// Right: the loop grows one block.
func Grown(sizes []int) error {
	var p unsafe.Pointer
	defer func() { C.free(p) }()
	for _, n := range sizes {
		q := C.realloc(p, C.size_t(n))
		if q == nil {
			return errC
		}
		p = q
	}
	return nil
}

func strings(xs []string) ([]*C.char, func()) {
	out := make([]*C.char, len(xs))
	for i, x := range xs {
		out[i] = C.CString(x)
	}
	return out, func() {
		for _, p := range out {
			C.free(unsafe.Pointer(p))
		}
	}
}

// Right: the helper's cleanup is deferred.
func Spawn(args []string) int {
	argv, done := strings(args)
	defer done()
	return int(C.run(&argv[0]))
}

// Wrong: it is dropped.
func Launch(args []string) int {
	argv, _ := strings(args) // want leak
	return int(C.run(&argv[0]))
}
