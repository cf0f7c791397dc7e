// Package statuses holds code whose paths depend on what errors and results say.
package statuses

import (
	"context"
	"errors"
	"net"
	"os"
	"time"

	"fixtures/pool"
)

var errBusy = errors.New("busy")

func translate(err error) error {
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	return err
}

// Right: a translated error beside a nil result is still an error.
func Translated(path string) (_ *os.File, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if err := f.Sync(); err != nil {
		return nil, translate(err)
	}
	return f, nil
}

// Right: a context that is done has an error.
func Wait(ctx context.Context, ready <-chan struct{}) (b *pool.Buffer, err error) {
	own := pool.NewBuffer(8)
	defer func() {
		if err != nil {
			own.Free()
		}
	}()
	select {
	case <-ready:
		b = own
	case <-ctx.Done():
		err = ctx.Err()
	}
	return b, err
}

// Right: a context that has timed out needs no cancel.
func Poll(ctx context.Context, ready <-chan struct{}) {
	for {
		short, cancel := context.WithTimeout(ctx, time.Millisecond)
		select {
		case <-short.Done():
		case <-ready:
			cancel()
			return
		}
	}
}

// Right: the timer calls cancel.
func Later(ctx context.Context) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	time.AfterFunc(time.Second, cancel)
	return ctx
}

// Right: a file that opened is not nil, so the buffer is always freed.
func Correlated(path string) {
	f, err := os.Open(path)
	if err != nil {
		return
	}
	defer f.Close()
	b := pool.NewBuffer(8)
	if f != nil {
		b.Free()
	}
}

// Wrong: callers drop a file that comes with an error.
func Beside(path string, busy bool) (*os.File, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return nil, err
	}
	if busy {
		return f, errBusy
	}
	return f, nil
}

// Right: that is reported once, not in each caller.
func UsesBeside(path string) error {
	f, err := Beside(path, path == "")
	if err != nil {
		return err
	}
	return f.Close()
}

// Wrong: the first failure shows that the connection is this function's, and the second forgets it.
func Handshake(dial func() (net.Conn, error)) (net.Conn, error) {
	c, err := dial() // want leak
	if err != nil {
		return nil, err
	}
	if _, err := c.Write([]byte("hello")); err != nil {
		c.Close()
		return nil, err
	}
	if _, err := c.Read(make([]byte, 1)); err != nil {
		return nil, err
	}
	return c, nil
}

// Right: nothing shows that the connection is more than borrowed.
func Greet(current func() (net.Conn, error)) error {
	c, err := current()
	if err != nil {
		return err
	}
	_, err = c.Write([]byte("hello"))
	return err
}
