package locks

import "sync"

type link struct {
	mu      sync.Mutex
	retries int
}

func (l *link) redialAndUnlock() {
	l.retries++
	l.mu.Unlock()
}

// Right: the helper unlocks.
func (l *link) Redial() {
	l.mu.Lock()
	l.redialAndUnlock()
}

// Wrong: the only function that unlocks for others has a lock of its caller's.
func (l *link) ResetRetries() {
	l.mu.Lock() // want leak
	l.retries = 0
}
