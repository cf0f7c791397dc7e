// Package endings has owners whose methods skip or replace a field, rightly and wrongly.
package endings

import (
	"errors"
	"io"
	"net"
	"os"
	"sync"
)

var errClosed = errors.New("closed")

type Flagged struct {
	closed bool
	once   sync.Once
	file   *os.File
}

func OpenFlagged(name string) (*Flagged, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return &Flagged{file: file}, nil
}

func (f *Flagged) check() error {
	if f.closed {
		return errClosed
	}
	return nil
}

// Right: the error says that it is closed already.
func (f *Flagged) Close() error {
	if err := f.check(); err != nil {
		return err
	}
	f.closed = true
	return f.file.Close() // assumes state-decides
}

// Right: it asks whether there is one.
func (f *Flagged) Reopen(name string) (err error) {
	if !f.closed {
		return errors.New("still open")
	}
	f.file, err = os.Open(name)
	return err
}

// A Draft has a second way to end, for when Close fails.
type Draft struct{ file *os.File }

func NewDraft(name string) (*Draft, error) {
	file, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	return &Draft{file}, nil
}

func (d *Draft) Close() error {
	if err := d.file.Sync(); err != nil {
		return err
	}
	return d.file.Close()
}

func (d *Draft) Abort() { d.file.Close() }

// A View is only lent its files.
type View struct{ first, second io.Closer }

func NewView(first, second io.Closer) *View { return &View{first, second} }

func (v *View) Close() error {
	if err := v.first.Close(); err != nil {
		return err
	}
	return v.second.Close()
}

type Shards struct{ files []*os.File }

func (s *Shards) Add(name string) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	s.files = append(s.files, file)
	return nil
}

// Wrong: the files after the one that fails stay open.
func (s *Shards) Close() error {
	for _, file := range s.files {
		if err := file.Close(); err != nil {
			return err // want leak
		}
	}
	return nil
}

type Client struct {
	addr string
	conn net.Conn
}

func Dial(addr string) (*Client, error) {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return nil, err
	}
	return &Client{addr, conn}, nil
}

func (c *Client) Close() error { return c.conn.Close() }

// Right: its one caller has closed the old connection.
func (c *Client) dial() (err error) {
	c.conn, err = net.Dial("tcp", c.addr)
	return err
}

func (c *Client) Reconnect() error {
	c.Close()
	return c.dial()
}

type counting struct{ net.Conn }

// Right: the new value wraps the old.
func (c *Client) Count() { c.conn = &counting{c.conn} }

// Quit ends the client if the server agrees.
func (c *Client) quit() error {
	if _, err := io.WriteString(c.conn, "quit\n"); err != nil {
		return err
	}
	return c.conn.Close()
}

// Wrong: a failure of quit leaves the connection to its caller.
func Ping(addr string) error {
	c, err := Dial(addr) // want leak
	if err != nil {
		return err
	}
	return c.quit()
}

// Right.
func PingClosed(addr string) error {
	c, err := Dial(addr)
	if err != nil {
		return err
	}
	defer c.Close()
	return c.quit()
}

// A Future holds what a function in a field has wrapped.
type Future struct{ c io.Closer }

type router struct{ divert func(io.Closer) Future }

func wrap(c io.Closer) Future { return Future{c: c} }

var Router = newRouter()

func newRouter() *router { return &router{divert: wrap} }

func (r *router) Submit(c io.Closer) Future { return r.divert(c) }

type Rotor struct{ data, log *os.File }

func (r *Rotor) Rotate(name string) error {
	next, err := os.Create(name)
	if err != nil {
		return err
	}
	if r.log != nil {
		r.log.Close()
	}
	r.log = next
	return nil
}

// Wrong: the last log stays open.
func (r *Rotor) Close() error {
	return r.data.Close() // want leak
}
