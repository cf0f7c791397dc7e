/* A stand-in for the CUDA runtime's header, so that the demo needs only a C compiler. */
#include <stdlib.h>

typedef enum { cudaSuccess = 0, cudaErrorMemoryAllocation = 2, cudaErrorLaunchFailure = 719 } cudaError_t;

static inline cudaError_t cudaMallocHost(void **ptr, size_t size) {
	return (*ptr = malloc(size)) ? cudaSuccess : cudaErrorMemoryAllocation;
}

static inline cudaError_t cudaFreeHost(void *ptr) {
	free(ptr);
	return cudaSuccess;
}

static inline cudaError_t scale(float *data, size_t n) { return n ? cudaSuccess : cudaErrorLaunchFailure; }
