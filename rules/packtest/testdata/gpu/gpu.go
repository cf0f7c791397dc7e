// Package gpu calls the real CUDA headers, whose macros and types stand-ins lack.
package gpu

// #include <cuda.h>
// #include <cuda_runtime_api.h>
// #include <cublas_v2.h>
// #include <cudnn.h>
import "C"

import "unsafe"

func Staged(n C.size_t) bool {
	var host, device unsafe.Pointer
	if C.cudaMallocHost(&host, n) != C.cudaSuccess {
		return false
	}
	defer C.cudaFreeHost(host)
	if C.cudaMalloc(&device, n) != C.cudaSuccess {
		return false
	}
	defer C.cudaFree(device)
	return C.cudaMemcpy(device, host, n, C.cudaMemcpyHostToDevice) == C.cudaSuccess
}

func Pinned(n C.size_t, fill func(unsafe.Pointer)) {
	var host unsafe.Pointer
	if C.cudaMallocHost(&host, n) != C.cudaSuccess { // want panic-leak
		return
	}
	fill(host)
	C.cudaFreeHost(host)
}

func Cleared(n C.size_t) bool {
	var p C.CUdeviceptr
	if C.cuMemAlloc(&p, n) != C.CUDA_SUCCESS { // want leak
		return false
	}
	if C.cuMemsetD8(p, 0, n) != C.CUDA_SUCCESS {
		return false
	}
	return C.cuMemFree_v2(p) == C.CUDA_SUCCESS
}

func EitherAPI() {
	var s C.cudaStream_t
	if C.cudaStreamCreate(&s) == C.cudaSuccess {
		C.cuStreamDestroy(C.CUstream(s))
	}
}

func Version() (v C.int) {
	var h C.cublasHandle_t
	if C.cublasCreate(&h) == C.CUBLAS_STATUS_SUCCESS { // want leak
		C.cublasGetVersion(h, &v)
	}
	return v
}

func Descriptors() bool {
	var tensor C.cudnnTensorDescriptor_t
	if C.cudnnCreateTensorDescriptor(&tensor) != C.CUDNN_STATUS_SUCCESS { // want leak
		return false
	}
	var filter C.cudnnFilterDescriptor_t
	if C.cudnnCreateFilterDescriptor(&filter) != C.CUDNN_STATUS_SUCCESS {
		return false
	}
	C.cudnnDestroyFilterDescriptor(filter)
	C.cudnnDestroyTensorDescriptor(tensor)
	return true
}
