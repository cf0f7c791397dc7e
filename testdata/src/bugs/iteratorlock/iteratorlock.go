// Package iteratorlock: a home-made lock is normally dropped by the final call; two error exits,
// one inside a range-over-func body, come before it.
package iteratorlock

import (
	"errors"
	"iter"
	"runtime"
	"sync"
	"sync/atomic"
)

type Ledger struct {
	busy  atomic.Bool
	files []int
}

func (l *Ledger) Hold() {
	for !l.busy.CompareAndSwap(false, true) {
		runtime.Gosched()
	}
}

func (l *Ledger) Yield() { l.busy.Store(false) }

// commit must be called after Hold, and ends it.
func (l *Ledger) commit(edit []int) error {
	defer l.Yield()
	if len(edit) > 100 {
		return errEdit
	}
	l.files = edit
	return nil
}

func (l *Ledger) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for _, f := range l.files {
			if !yield(f) {
				return
			}
		}
	}
}

var errEdit = errors.New("edit refused")

func cut(file, at int) (int, error) {
	if file == at {
		return 0, errEdit
	}
	return file - at, nil
}

type Archive struct {
	mu     sync.Mutex
	ledger Ledger
}

func (a *Archive) Import(file, at int) error {
	a.mu.Lock()
	defer a.mu.Unlock()

	a.ledger.Hold() // want leak
	if file < 0 {
		a.ledger.Yield()
		return errEdit
	}
	var edit []int
	for f := range a.ledger.all() {
		rest, err := cut(f, at)
		if err != nil {
			return err
		}
		edit = append(edit, rest)
	}
	rest, err := cut(file, at)
	if err != nil {
		return err
	}
	return a.ledger.commit(append(edit, rest))
}

func (a *Archive) Absorb(file, at int) error {
	a.mu.Lock()
	defer a.mu.Unlock()

	a.ledger.Hold()
	if file < 0 {
		a.ledger.Yield()
		return errEdit
	}
	var edit []int
	for f := range a.ledger.all() {
		rest, err := cut(f, at)
		if err != nil {
			a.ledger.Yield()
			return err
		}
		edit = append(edit, rest)
	}
	rest, err := cut(file, at)
	if err != nil {
		a.ledger.Yield()
		return err
	}
	return a.ledger.commit(append(edit, rest))
}
