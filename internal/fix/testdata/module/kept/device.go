package kept

/*
#include <stddef.h>
typedef struct blas *blas;
static int cudaMalloc(void **p, size_t n) { return 0; }
static int cudaFree(void *p) { return 0; }
static int cublasSetWorkspace(blas h, void *p, size_t n) { return 0; }
static int cublasSgemm(blas h) { return 0; }
*/
import "C"

import "unsafe"

func WorkspaceStaysSet(h C.blas) error {
	var workspace unsafe.Pointer
	if C.cudaMalloc(&workspace, 64) != 0 {
		return errStop
	}
	C.cublasSetWorkspace(h, workspace, 64)
	if C.cublasSgemm(h) != 0 {
		return errStop
	}
	C.cublasSetWorkspace(h, nil, 0)
	C.cudaFree(workspace)
	return nil
}
