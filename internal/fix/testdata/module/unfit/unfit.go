// Package unfit has exits at which the handle is in no state for its release.
package unfit

import (
	"context"
	"database/sql"

	"example.com/m/res"
)

func MayBeBroken() error {
	s := res.GetSession()
	if err := s.Ask(); err != nil {
		return err
	}
	res.PutSession(s)
	return nil
}

func NotReset() error {
	b := res.GetBuffer()
	if err := b.Fill(); err != nil {
		return err
	}
	b.Reset()
	res.PutBuffer(b)
	return nil
}

func NotZeroed() error {
	b := res.GetBuffer()
	if err := b.Fill(); err != nil {
		return err
	}
	b.Size = 0
	res.PutBuffer(b)
	return nil
}

func TooLarge() {
	b := res.GetBuffer()
	if b.Cap() > 1<<16 {
		return
	}
	res.PutBuffer(b)
}

func KeepsItsRole(ctx context.Context, db *sql.DB) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	conn.ExecContext(ctx, "SET ROLE admin")
	if err := res.Step(); err != nil {
		return err
	}
	conn.ExecContext(ctx, "RESET ROLE")
	return conn.Close()
}

func NotStarted() error {
	s := res.NewServer()
	if err := res.Step(); err != nil {
		return err
	}
	s.Start()
	s.Close()
	return nil
}

func StoppedAtAnotherExit(ctx context.Context) (*res.Server, error) {
	s := res.NewServer()
	if err := res.Step(); err != nil {
		s.Stop()
		s.Close()
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s, nil
}

type worker struct{ done chan struct{} }

func newWorker() *worker { return &worker{make(chan struct{})} }
func (w *worker) run()   { close(w.done) }
func (w *worker) Close() { <-w.done }

func CloseWaits() error {
	w := newWorker()
	if err := res.Step(); err != nil {
		return err
	}
	w.run()
	w.Close()
	return nil
}
