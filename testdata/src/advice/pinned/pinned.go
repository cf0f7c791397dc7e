// Package pinned gives out memory from C.
package pinned

// #include <stdlib.h>
import "C"

import "unsafe"

func Get(n int) unsafe.Pointer { return C.malloc(C.size_t(n)) }

// Drain comes first and frees too, but is no mere release.
func Drain(p unsafe.Pointer) {
	println(*(*byte)(p))
	println(*(*byte)(unsafe.Add(p, 1)))
	C.free(p)
}

func Put(p unsafe.Pointer) {
	if p != nil {
		C.free(p)
	}
}

// Print frees a name, but is not there for that.
func Print(name *byte) {
	println(*name)
	C.free(unsafe.Pointer(name))
}

func Name() *byte { return (*byte)(C.malloc(1)) }

func Each(n int, bad func() bool) {
	for range n {
		var p unsafe.Pointer
		if C.posix_memalign(&p, 8, 8) != 0 { // want leak
			return
		}
		if bad() {
			return
		}
		C.free(p)
	}
}

type Block struct{ p unsafe.Pointer }

func NewBlock() *Block { return &Block{C.malloc(1)} }

func FreeBlock(b *Block) { C.free(b.p) }
