package vettool

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// firstCollection is the memory that a unit may use before it collects any
	// garbage. Most end below it, and most of what they allocate stays live.
	firstCollection = 96 << 20
	// memoryLimit is where a unit starts to trade time for memory. The go
	// command runs one such process for each core.
	memoryLimit = 750 << 20
)

// tuneRuntime suits the runtime to a short-lived process that works on one
// goroutine, unless the user has set the garbage collector.
func tuneRuntime() {
	if os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if os.Getenv("GOGC") != "" {
		limitMemory()
		return
	}
	// The collector spends every idle processor, and the other units want them.
	processors := runtime.GOMAXPROCS(1)
	percent := debug.SetGCPercent(-1)
	useHugePages(firstCollection)
	debug.SetMemoryLimit(firstCollection)
	afterCollection(func() {
		debug.SetGCPercent(percent)
		limitMemory()
		runtime.GOMAXPROCS(min(processors, 2))
	})
}

// limitMemory keeps the limit in force. It gives way to a live heap that comes
// near it, which would otherwise be collected without end.
func limitMemory() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(memoryLimit, int64(live[0].Value.Uint64())*3/2))
	afterCollection(limitMemory)
}

// afterCollection calls f once, after the next garbage collection.
func afterCollection(f func()) {
	// The object holds a pointer, so that it is not allocated in one block with others.
	runtime.AddCleanup(new(*byte), func(f func()) { f() }, f)
}
