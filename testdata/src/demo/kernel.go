package demo

// #include "cuda_runtime.h"
import "C"

import (
	"fmt"
	"unsafe"
)

func launch(data unsafe.Pointer, n int) {
	check(C.scale((*C.float)(data), C.size_t(n)))
}

func check(status C.cudaError_t) {
	if status != C.cudaSuccess {
		panic(fmt.Sprint("CUDA error ", int(status)))
	}
}
