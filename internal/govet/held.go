package govet

import (
	"io"
	"sync"
)

// A heldWriter keeps what it is given until it is released. It is safe for concurrent use.
type heldWriter struct {
	to io.Writer

	mu       sync.Mutex
	held     []byte
	released bool
}

func (w *heldWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.released {
		return w.to.Write(text)
	}
	w.held = append(w.held, text...)
	return len(text), nil
}

// release passes on what is held, and all that follows.
func (w *heldWriter) release() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.held) > 0 {
		_, _ = w.to.Write(w.held) // it is standard error
	}
	w.held, w.released = nil, true
}

func (w *heldWriter) discard() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held = nil
}
