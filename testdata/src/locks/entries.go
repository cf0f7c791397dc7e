package locks

import "sync"

type slot struct {
	mu   sync.Mutex
	uses int
}

type slots map[string]*slot

// Right: the caller unlocks what it is given.
func (all slots) locked(key string) *slot {
	s := all[key]
	if s == nil {
		return nil
	}
	s.mu.Lock()
	return s
}

// Right.
func (all slots) Use(key string) {
	if s := all.locked(key); s != nil {
		s.uses++
		s.mu.Unlock()
	}
}

func (all slots) UseOnce(key string) {
	s := all.locked(key) // want leak
	if s == nil || s.uses > 0 {
		return
	}
	s.uses++
	s.mu.Unlock()
}

type ledger struct{ mu sync.Mutex }

// A second unlock does not make this a function whose job is to unlock...
func (l *ledger) Twice(shared bool) {
	if shared {
		l.mu.Lock()
	}
	if shared {
		l.mu.Unlock()
		l.mu.Unlock() // want double-release
	}
}

// ...and so is no sign that this one means to return holding the lock.
func (l *ledger) Post(check func() error) error {
	err := check()
	l.mu.Lock() // want leak
	if err != nil {
		l.mu.Unlock()
	}
	return err
}
