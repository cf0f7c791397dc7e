// Package demo leaks pinned host memory when a launch fails.
package demo

// #include "cuda_runtime.h"
import "C"

import (
	"errors"
	"unsafe"
)

// Upload frees its staging buffer on every return, but not if launch panics.
func Upload(samples []float32) error {
	var buf unsafe.Pointer
	if C.cudaMallocHost(&buf, C.size_t(4*len(samples))) != C.cudaSuccess { // want panic-leak
		return errors.New("out of pinned memory")
	}
	copy(unsafe.Slice((*float32)(buf), len(samples)), samples)
	launch(buf, len(samples))
	C.cudaFreeHost(buf)
	return nil
}
