// Package droppedlock: a read lock is dropped around a callback while its unlock is already deferred.
package droppedlock

import (
	"errors"
	"sync"
)

type Workflow struct {
	stepMu  sync.Mutex
	phaseMu sync.RWMutex
	phase   string
	OnEnter func(string) error
}

var errSame = errors.New("already in that phase")

func (w *Workflow) enter(next string) error { return w.OnEnter(next) }

func (w *Workflow) Advance(next string) error {
	w.stepMu.Lock()
	defer w.stepMu.Unlock()

	w.phaseMu.RLock()
	defer w.phaseMu.RUnlock() // want double-release

	if w.phase == next {
		return errSame
	}
	w.phaseMu.RUnlock()
	err := w.enter(next)
	w.phaseMu.RLock()
	return err
}

func (w *Workflow) MoveTo(next string) error {
	w.stepMu.Lock()
	defer w.stepMu.Unlock()

	w.phaseMu.RLock()
	defer w.phaseMu.RUnlock()

	if w.phase == next {
		return errSame
	}
	w.phaseMu.RUnlock()
	defer w.phaseMu.RLock()
	return w.enter(next)
}
