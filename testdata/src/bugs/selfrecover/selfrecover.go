// Package selfrecover: the function recovers from its own panics and so returns with the lock held.
package selfrecover

import (
	"errors"
	"io"
	"log"
	"sync"
)

type Frame interface{ Encode(io.Writer) error }

type Data struct{ Body any }

func (d Data) Encode(w io.Writer) error {
	_, err := w.Write(d.Body.([]byte))
	return err
}

type Link struct {
	mu   sync.Mutex
	Wire io.Writer
}

var errDown = errors.New("link is down")

func (l *Link) Send(f Frame) error {
	defer func() {
		if v := recover(); v != nil {
			log.Print("send: ", v)
		}
	}()
	if f == nil {
		return nil
	}
	if l.Wire == nil {
		return errDown
	}
	l.mu.Lock() // want panic-leak
	err := f.Encode(l.Wire)
	l.mu.Unlock()
	return err
}

func (l *Link) Transmit(f Frame) error {
	defer func() {
		if v := recover(); v != nil {
			log.Print("transmit: ", v)
		}
	}()
	if f == nil {
		return nil
	}
	if l.Wire == nil {
		return errDown
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return f.Encode(l.Wire)
}
