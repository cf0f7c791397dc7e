// Package heap suits the garbage collector to the analysis, which allocates many times what stays live.
// Only a main package may call it, and once. It leaves alone what the user has set with GOGC or GOMEMLIMIT.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// floor is the memory that the process may use however little of it is live. Most packages are small, and at
	// Go's own pace the collector would run a few times for each.
	floor = 224 << 20
	// percent is the pace below the floor. It keeps a run that the cache answers small.
	percent = 400
)

// ForManyPackages is for a process that works on one package after another, on all cores.
func ForManyPackages() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(percent)
		keepFloor()
	}
}

// keepFloor brings the pace down to Go's own as the live heap nears the floor. It runs some time after each
// collection, so a limit is safer than a percentage, which a heap that has grown meanwhile would multiply.
func keepFloor() {
	debug.SetMemoryLimit(max(floor, live()*9/4)) // twice, and what the runtime needs besides
	afterCollection(keepFloor)
}

// live returns the bytes of the stacks, and of what the last collection has found in use.
func live() int64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/stacks:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64() + sample[1].Value.Uint64())
}

// afterCollection calls f once, after the next garbage collection.
func afterCollection(f func()) {
	// The object holds a pointer, so that it is not allocated in one block with others.
	runtime.AddCleanup(new(*byte), func(f func()) { f() }, f)
}
