package native

import (
	"fmt"
	"sync"
	"unsafe"
)

type allocator struct{ calloc, free uintptr }

var cAllocator = sync.OnceValues(func() (a allocator, err error) {
	libc, err := cRuntime()
	if err != nil {
		return a, err
	}
	if a.calloc, err = findSymbol(libc, "calloc"); err != nil {
		return a, err
	}
	a.free, err = findSymbol(libc, "free")
	return a, err
})

// allocate returns zeroed C memory.
func allocate(size uintptr) (unsafe.Pointer, error) {
	a, err := cAllocator()
	if err != nil {
		return nil, fmt.Errorf("native: finding the C allocator: %w", err)
	}
	addr := callWords(a.calloc, []uintptr{1, size})
	if addr == 0 {
		return nil, fmt.Errorf("native: no C memory for %d bytes", size)
	}
	return pointerTo(addr), nil
}

// free releases what allocate returned.
func free(p unsafe.Pointer) {
	if a, err := cAllocator(); err == nil {
		callWords(a.free, []uintptr{uintptr(p)})
	}
}
