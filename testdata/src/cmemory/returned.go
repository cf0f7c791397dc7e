package cmemory

// #include <stdlib.h>
import "C"

import (
	"sync"
	"unsafe"
)

func ViewOfFreedMemory(n int) []byte {
	p := C.malloc(C.size_t(n))
	defer C.free(p)
	return unsafe.Slice((*byte)(p), n) // want use-after-release
}

var interned sync.Map

// Right: what is loaded is an earlier string.
func Intern(s string) *C.char {
	p := C.CString(s)
	if old, loaded := interned.LoadOrStore(s, p); loaded {
		C.free(unsafe.Pointer(p))
		return old.(*C.char)
	}
	return p
}

type cstrings []*C.char

func (all *cstrings) add(s string) { *all = append(*all, C.CString(s)) }

func (all *cstrings) free() {
	for _, p := range *all {
		C.free(unsafe.Pointer(p))
	}
}

func SliceThatAMethodGrows(early bool) {
	var all cstrings
	all.add("a") // want leak
	if early {
		return
	}
	all.free()
}
