//go:build amd64 || arm64

package confine

import (
	"fmt"
	"runtime"
	"syscall"
)

// stackSize is address space: only the pages that are touched take memory. A thread has
// 8 MiB by default, and 2 MiB under "ulimit -s unlimited", which NVRTC 13.0 overruns
// with a chain of 2,000 else-ifs.
const stackSize = 256 << 20

// A call is laid out as startCall reads it.
type call struct {
	function uintptr
	args     [3]uintptr
}

// Call calls a C function that returns an int on a new thread with a large stack, and
// waits for it. Go memory that args point to must be pinned.
func Call(function uintptr, args [3]uintptr) (int32, error) {
	c := libc()
	attributes := new(threadAttributes)
	if failure := c.attrInit(attributes); failure != 0 {
		return 0, threadError(failure)
	}
	defer c.attrDestroy(attributes)
	if failure := c.setStackSize(attributes, stackSize); failure != 0 {
		return 0, threadError(failure)
	}

	work := &call{function, args}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	pinner.Pin(work)
	var thread, result uintptr
	if failure := c.create(&thread, attributes, startCall, work); failure != 0 {
		return 0, threadError(failure)
	}
	if failure := c.join(thread, &result); failure != 0 {
		return 0, threadError(failure)
	}
	return int32(result), nil
}

func threadError(errno int32) error {
	return fmt.Errorf("running a thread with a stack of %d MiB: %w", stackSize>>20, syscall.Errno(errno))
}
