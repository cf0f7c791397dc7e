// Package relock holds a function that gives its lock up for a while, and would unlock it twice if it panicked then.
package relock

import "sync"

// A Registry calls a hook without its lock.
type Registry struct {
	mu   sync.Mutex
	size int
	Hook func()
}

// Wrong.
func (r *Registry) Grow() {
	r.mu.Lock()
	defer r.mu.Unlock() // want double-release
	r.mu.Unlock()
	r.Hook()
	r.mu.Lock()
	r.size++
}

// Right: the fault is Grow's, whoever has had the lock before.
func (r *Registry) Reset(done chan struct{}) {
	defer close(done)
	r.mu.Lock() // released
	r.size = 0
	r.mu.Unlock()
	r.Grow()
}
