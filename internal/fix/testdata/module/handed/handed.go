// Package handed has locks that other code unlocks under another name, or that are meant to stay locked.
package handed

import "sync"

type Striped struct {
	locks [8]sync.Mutex
	queue chan int
}

func (s *Striped) Done(i int) { s.locks[i].Unlock() }

func (s *Striped) Element(i int, slow bool) {
	s.locks[i].Lock()
	if slow {
		s.queue <- i
		return
	}
	s.locks[i].Unlock()
}

func (s *Striped) Pointer(i int) {
	mu := &s.locks[i]
	mu.Lock()
	if i > 0 {
		s.queue <- i
		return
	}
	mu.Unlock()
}

type Helped struct {
	mu    sync.Mutex
	queue chan int
}

func (h *Helped) lock()   { h.mu.Lock() }
func (h *Helped) unlock() { h.mu.Unlock() }

func (h *Helped) Run() {
	for range h.queue {
		h.unlock()
	}
}

func (h *Helped) ThroughHelpers(slow bool) {
	h.lock()
	if slow {
		h.queue <- 1
		return
	}
	h.unlock()
}

type Embedded struct {
	sync.Mutex
	entries map[string]int
}

func (e *Embedded) CallerCanUnlock(key string) int {
	e.Lock()
	return e.entries[key]
}

type Frozen struct {
	mu      sync.Mutex
	entries map[string]int
}

func (f *Frozen) NoLookup() map[string]int {
	f.mu.Lock()
	return f.entries
}

func (f *Frozen) SaysSo(final bool) {
	f.mu.Lock()
	if final {
		// Do not unlock: nothing may be written from here on.
		return
	}
	f.mu.Unlock()
}
