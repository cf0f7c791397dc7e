package vettool

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is the memory that a unit may use before it collects any
	// garbage. Most end below it, and most of what they allocate stays live.
	firstCollection = 96 << 20
	// memoryLimit is where a unit starts to trade time for memory. The go
	// command runs one such process for each core.
	memoryLimit = 750 << 20
)

// tuneCollector suits the garbage collector to a short-lived process, unless the user has set it.
func tuneCollector() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if os.Getenv("GOGC") != "" {
		debug.SetMemoryLimit(memoryLimit)
		return
	}
	debug.SetMemoryLimit(firstCollection)
	usual := debug.SetGCPercent(-1)
	// The cleanup runs after the first collection. Its object has a pointer so
	// that it is not allocated in one block with others.
	runtime.AddCleanup(new(*byte), func(percent int) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(memoryLimit)
	}, usual)
}
