package handle

import (
	"context"
	"runtime/pprof"
	"unsafe"
)

// TB is the part of [testing.TB] that [NoLeaks] needs.
type TB interface {
	Cleanup(func())
	Errorf(format string, args ...any)
	Helper()
	Name() string
}

// NoLeaks switches the ledger on until t ends, and then fails t for each of its
// handles that is still live. Call it first, on the test's goroutine, so that
// the test's other cleanups run before the check.
//
// A handle is the test's if it was acquired by that goroutine or by one that
// descends from it after the call, so parallel tests do not see each other's.
// Descent is told by profiler labels: NoLeaks replaces the goroutine's, and does
// not follow a goroutine that sets its own, as with [pprof.Do] or another NoLeaks.
func NoLeaks(t TB) {
	t.Helper()
	pprof.SetGoroutineLabels(pprof.WithLabels(context.Background(), pprof.Labels("test", t.Name())))
	labels := goroutineLabels()
	stop := Track(func(Record) {}) // A lost handle stays listed, and is reported below.
	t.Cleanup(func() {
		t.Helper()
		stop()
		for _, r := range records(func(e *entry) bool { return e.labels == labels }) {
			t.Errorf("handle: never released: %v", r)
		}
	})
}

// goroutineLabels returns the identity of the goroutine's profiler labels, which
// new goroutines inherit. No exported function reads them; the runtime keeps this
// one linkable, with this signature (go.dev/issue/67401).
//
//go:linkname goroutineLabels runtime/pprof.runtime_getProfLabel
func goroutineLabels() unsafe.Pointer
