// Package deadreleaser has a literal in dead code that only unlocks. It is no sign that others mean to return holding the lock.
package deadreleaser

import "sync"

type Table struct{ mu sync.Mutex }

func (t *Table) Dead(later func(func())) {
	on := true
	if !on {
		t.mu.Lock() // undecided
		later(func() { t.mu.Unlock() })
	}
}

func (t *Table) Doubtful(choose func() bool) {
	on := true
	if !on {
		t.mu.Lock() // undecided
	}
	if on = choose(); on {
		if choose() {
			println()
		}
		if !on {
			t.mu.Unlock()
		}
	}
}

func (t *Table) Keeps(work func() error) error {
	t.mu.Lock() // want leak
	if err := work(); err != nil {
		t.mu.Unlock()
		return err
	}
	return nil
}
