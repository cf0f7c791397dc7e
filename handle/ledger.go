package handle

import (
	"cmp"
	"log"
	"maps"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
)

// ProfileName names the [runtime/pprof] profile of the handles in the ledger.
const ProfileName = "pairlint.handles"

var profile = pprof.NewProfile(ProfileName)

// A tracker is one reason for the ledger to be on.
type tracker struct {
	lost func(Record)
}

var ledger = struct {
	on atomic.Bool

	mu       sync.Mutex
	trackers []*tracker
	entries  map[*entry]struct{}
	serial   uint64
}{entries: map[*entry]struct{}{}}

func tracking() bool { return ledger.on.Load() }

// Track switches the ledger on for the whole process, until every caller has
// called its stop. Handles acquired meanwhile stay listed until they are released.
//
// If the holder of one is garbage collected first, lost is called on a goroutine
// of its own. It must not block, since the runtime's other cleanups wait for it. A nil
// lost writes to the standard logger. The handle is not released.
//
// Track and stop are safe for concurrent use, and stop may be repeated.
//
//pairlint:acquire tracking by-call repeat owed=if-paired
func Track(lost func(Record)) (stop func()) {
	if lost == nil {
		lost = func(r Record) { log.Printf("handle: never released: %v", r) }
	}
	t := &tracker{lost}
	ledger.mu.Lock()
	defer ledger.mu.Unlock()
	ledger.trackers = append(ledger.trackers, t)
	ledger.on.Store(true)
	return t.stop
}

func (t *tracker) stop() {
	ledger.mu.Lock()
	defer ledger.mu.Unlock()
	ledger.trackers = slices.DeleteFunc(ledger.trackers, func(other *tracker) bool { return other == t })
	ledger.on.Store(len(ledger.trackers) > 0)
}

// Live returns a copy of the ledger, oldest handle first. It is safe for concurrent use.
func Live() []Record { return records(func(*entry) bool { return true }) }

func records(want func(*entry) bool) []Record {
	ledger.mu.Lock()
	entries := slices.Collect(maps.Keys(ledger.entries))
	ledger.mu.Unlock()
	slices.SortFunc(entries, func(a, b *entry) int { return cmp.Compare(a.serial, b.serial) })
	var list []Record
	for _, e := range entries {
		if want(e) {
			list = append(list, e.record())
		}
	}
	return list
}

func (e *entry) add() {
	ledger.mu.Lock()
	defer ledger.mu.Unlock()
	ledger.serial++
	e.serial = ledger.serial
	ledger.entries[e] = struct{}{}
}

func (e *entry) remove() {
	profile.Remove(e)
	ledger.mu.Lock()
	defer ledger.mu.Unlock()
	delete(ledger.entries, e)
}

// lose reports that e's ticket was collected before its End.
func (e *entry) lose() {
	e.collected.Store(true)
	ledger.mu.Lock()
	trackers := slices.Clone(ledger.trackers)
	ledger.mu.Unlock()
	for _, t := range trackers {
		// A Goexit here, as by t.Fatal, would end the runtime's goroutine, and with
		// it every later cleanup of the process.
		var report sync.WaitGroup
		report.Go(func() { t.lost(e.record()) })
		report.Wait()
	}
}
