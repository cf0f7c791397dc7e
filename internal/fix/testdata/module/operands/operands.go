// Package operands has releases whose text does not mean the same everywhere. No fix here is safe.
package operands

import (
	"errors"
	"sync"
)

var errGone = errors.New("gone")

type entry struct {
	mu      sync.Mutex
	expired bool
}

type Table struct {
	entries map[int]*entry
	current *entry
}

func (t *Table) reset() { t.current = new(entry) }

func (t *Table) EntryIsDeleted(id int) error {
	t.entries[id].mu.Lock()
	if t.entries[id].expired {
		delete(t.entries, id)
		return errGone
	}
	t.entries[id].mu.Unlock()
	return nil
}

func (t *Table) CallReplacesTheLock() error {
	t.current.mu.Lock()
	if t.current.expired {
		t.reset()
		return errGone
	}
	t.current.mu.Unlock()
	return nil
}

type conn struct{ broken bool }

func (c *conn) do() error {
	if c.broken = !c.broken; c.broken {
		return errGone
	}
	return nil
}

//pairlint:acquire pooled
func get() *conn { return new(conn) }

//pairlint:release pooled value=c
func put(c *conn, broken bool) {}

func ArgumentSaysItWentWell() error {
	c := get()
	if err := c.do(); err != nil {
		return err
	}
	put(c, false)
	return nil
}

func ArgumentChanges(query string) error {
	c := get()
	if query == "" {
		return errGone
	}
	c.do()
	put(c, c.broken)
	return nil
}
