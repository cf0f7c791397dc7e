// Package undecided holds obligations that the analysis cannot settle, and must not guess at.
package undecided

import (
	"os"
	"sync"
	"sync/atomic"

	"fixtures/pool"
)

// Sink may keep what it is given.
type Sink interface{ Put(*os.File) error }

// The sink may own the file.
func Give(s Sink, path string) error {
	f, err := os.Open(path) // undecided
	if err != nil {
		return err
	}
	return s.Put(f)
}

// The close after a failure says nothing of a success.
func GiveOrClose(s Sink, path string) error {
	f, err := os.Open(path) // undecided
	if err != nil {
		return err
	}
	if err := s.Put(f); err != nil {
		f.Close()
		return err
	}
	return nil
}

// Wrong: the close after a success shows that the sink only borrows.
func Lend(s Sink, path string) error {
	f, err := os.Open(path) // want leak
	if err != nil {
		return err
	}
	if err := s.Put(f); err != nil {
		return err
	}
	return f.Close()
}

var current atomic.Value

// The words of an interface value are stored one by one.
func Publish() {
	current.Store(pool.NewBuffer(8)) // undecided
}

// Session remembers whether it holds its lock.
type Session struct {
	mu   sync.Mutex
	held bool
}

// The field says who unlocks.
func (s *Session) Begin(keep bool) {
	s.mu.Lock() // undecided
	if s.held = keep; s.held {
		return
	}
	s.mu.Unlock()
}

// End unlocks if Begin did not.
func (s *Session) End() {
	if s.held {
		s.mu.Unlock()
	}
}
