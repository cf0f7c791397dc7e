// Package boxedhandle: a cgo.Handle is boxed in C memory; teardown deletes the handle but not the box.
package boxedhandle

/*
#include <stdint.h>
#include <stdlib.h>
typedef struct { void *owner; } row_feed;
typedef struct { void *owner; } byte_feed;
*/
import "C"

import (
	"runtime/cgo"
	"unsafe"
)

func box(h cgo.Handle) unsafe.Pointer {
	p := (*C.uintptr_t)(C.malloc(C.sizeof_uintptr_t))
	*p = C.uintptr_t(h)
	return unsafe.Pointer(p)
}

func unbox(p unsafe.Pointer) cgo.Handle { return cgo.Handle(*(*C.uintptr_t)(p)) }

func PublishRows(src any, out *C.row_feed) {
	h := cgo.NewHandle(src)
	out.owner = box(h) // want leak
}

func RetractRows(f *C.row_feed) {
	unbox(f.owner).Delete()
	f.owner = nil
}

func PublishBytes(src any, out *C.byte_feed) {
	h := cgo.NewHandle(src)
	out.owner = box(h)
}

func RetractBytes(f *C.byte_feed) {
	defer C.free(f.owner)
	unbox(f.owner).Delete()
	f.owner = nil
}
