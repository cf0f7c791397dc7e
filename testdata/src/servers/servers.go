// Package servers holds handles that change hands on their way to a server.
package servers

import (
	"errors"
	"net"
	"sync"
)

type socket struct{ net.Listener }

func (s *socket) Close() error { return s.Listener.Close() }

// Server closes the listeners that it serves.
type Server struct {
	mu      sync.Mutex
	sockets map[net.Listener]bool
}

// Right: takes the listener over.
func (s *Server) Serve(l net.Listener) error {
	s.mu.Lock()
	if s.sockets == nil {
		s.mu.Unlock()
		l.Close()
		return errors.New("stopped")
	}
	own := &socket{l}
	s.sockets[own] = true
	s.mu.Unlock()
	defer func() {
		s.mu.Lock()
		if s.sockets[own] {
			own.Close()
		}
		s.mu.Unlock()
	}()
	for {
		c, err := l.Accept()
		if err != nil {
			return err
		}
		c.Close()
	}
}

// Counting is a listener that only promotes Close.
type Counting struct {
	net.Listener
	Accepted int
}

// Right: wraps the listener that it is given, or a new one.
func Wrap(l net.Listener) *Counting {
	if l == nil {
		var err error
		if l, err = net.Listen("tcp", "localhost:0"); err != nil {
			return nil
		}
	}
	return &Counting{Listener: l}
}

// Options configures Start.
type Options struct{ Listener net.Listener }

// Right: the listener of the options goes to a goroutine that closes it.
func Start(s *Server, opts Options) {
	l := opts.Listener
	if l == nil {
		return
	}
	go s.Serve(l)
}

// Right: the listener reaches the server inside two holders.
func Run(s *Server) error {
	l, err := net.Listen("tcp", "localhost:0")
	if err != nil {
		return err
	}
	Start(s, Options{Listener: Wrap(l)})
	return nil
}

// Right: so does the one that the wrapper made.
func RunDefault(s *Server) { Start(s, Options{Listener: Wrap(nil)}) }

func handle(c net.Conn) {
	if _, err := c.Read(make([]byte, 1)); err != nil {
		return
	}
	c.Close()
}

// Wrong: the handler closes the connection only if the read succeeds.
func Handle(l net.Listener) {
	c, err := l.Accept() // want leak
	if err == nil {
		go handle(c)
	}
}

func closeOnError(c net.Conn, err *error) {
	if *err != nil {
		c.Close()
	}
}

// Right: this helper is told when to close.
func Greeted(l net.Listener) (_ net.Conn, err error) {
	c, err := l.Accept()
	if err != nil {
		return nil, err
	}
	defer closeOnError(c, &err)
	if _, err = c.Write([]byte("hi")); err != nil {
		return nil, err
	}
	return c, nil
}
