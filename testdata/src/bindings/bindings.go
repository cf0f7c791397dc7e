// Package bindings holds the shapes in which bindings of tensor libraries leak.
package bindings

// #include "tensor.h"
import "C"

import (
	"errors"
	"unsafe"
)

func launch(data unsafe.Pointer) {
	if C.run_kernel(data) != 0 {
		panic("launch failed")
	}
}

// Wrong: the launch can panic between the copy and its free.
func Apply(data unsafe.Pointer, n C.size_t) {
	aligned := C.copy_if_needed(data, n) // want panic-leak
	launch(aligned)
	C.free_if_needed(aligned, data)
}

// Right: the free is deferred.
func Map(data unsafe.Pointer, n C.size_t) {
	aligned := C.copy_if_needed(data, n)
	defer C.free_if_needed(aligned, data)
	launch(aligned)
}

// Wrong: the early return never releases the retain.
func Flatten(t *C.tensor) error {
	C.tensor_retain(t) // want leak
	if C.tensor_rank(t) == 0 {
		return errors.New("scalar")
	}
	C.tensor_release(t)
	return nil
}

// Wrong: a string among the arguments of a call that spans lines is reported on its own line.
func Rename(name string, shape *C.int64_t) {
	C.conv(
		C.CString(name), // want leak
		shape,
		nil,
	)
}
