// Package globallock: a constructor keeps a global lock until Close, and one of its failures keeps it too.
package globallock

import (
	"errors"
	"sync"
	"sync/atomic"
)

var (
	exclusive sync.Mutex
	waits     atomic.Int64
)

type Engine struct{ model string }

func (e *Engine) Close() { exclusive.Unlock() }

func probe(name string) error {
	if name == "" {
		return errors.New("missing name")
	}
	return nil
}

func Start(driver, model string) (*Engine, error) {
	if !exclusive.TryLock() { // want leak
		waits.Add(1)
		exclusive.Lock() // want leak
	}
	if err := probe(driver); err != nil {
		exclusive.Unlock()
		return nil, err
	}
	e := &Engine{model: model}
	if err := probe(model); err != nil {
		return nil, err
	}
	return e, nil
}

func Launch(driver, model string) (*Engine, error) {
	if !exclusive.TryLock() {
		waits.Add(1)
		exclusive.Lock()
	}
	if err := probe(driver); err != nil {
		exclusive.Unlock()
		return nil, err
	}
	e := &Engine{model: model}
	if err := probe(model); err != nil {
		exclusive.Unlock()
		return nil, err
	}
	return e, nil
}
