package vettool

import (
	"runtime"
	"syscall"
)

// useHugePages asks for the next size bytes of the heap in huge pages. A unit
// touches most of its memory once, and a fault for each small page would be a
// good part of its time.
func useHugePages(size int) {
	// The runtime does not touch memory that is fresh from the system, and once
	// the block is collected it allocates from it, the lowest addresses first.
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // a kernel may not have them
	runtime.GC()
}
