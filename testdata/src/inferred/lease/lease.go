// Package lease has a pool that keeps to its size by a turn for each connection that is out.
package lease

import "context"

type Conn struct{ Broken bool }

type Pooler interface {
	Get(context.Context) (*Conn, error)
	Put(context.Context, *Conn)
	Remove(context.Context, *Conn, error)
}

type Pool struct{ turns chan struct{} }

func New(size int) *Pool { return &Pool{turns: make(chan struct{}, size)} }

func (p *Pool) Get(ctx context.Context) (*Conn, error) {
	select {
	case p.turns <- struct{}{}:
		return new(Conn), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (p *Pool) Put(_ context.Context, c *Conn) { <-p.turns }

func (p *Pool) Remove(_ context.Context, c *Conn, _ error) {
	c.Broken = true
	<-p.turns
}

// Wrong: a connection that comes too late keeps its turn.
func Ping(ctx context.Context, p Pooler) error {
	c, err := p.Get(ctx) // want leak
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Canceled
	}
	p.Put(ctx, c)
	return nil
}

// Right.
func PingRemoved(ctx context.Context, p Pooler) error {
	c, err := p.Get(ctx)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		p.Remove(ctx, c, context.Canceled)
		return context.Canceled
	}
	p.Put(ctx, c)
	return nil
}

type Source interface{ Close() error }

type Client struct{ source Source }

// current returns the source to which a close must go.
func (c *Client) current() Source { return c.source }

// Right: it is only lent.
func (c *Client) HasSource() bool { return c.current() != nil }

type Turns struct{ taken chan struct{} }

func NewTurns(n int) *Turns { return &Turns{make(chan struct{}, n)} }

func (t *Turns) Acquire() { t.taken <- struct{}{} }
func (t *Turns) Release() { <-t.taken }

type Dialer struct {
	turns *Turns
	dial  func() (Source, error)
	idle  Source
}

// Right: the turn goes with the source.
func (d *Dialer) Next(fresh bool) (Source, error) {
	d.turns.Acquire()
	if fresh {
		d.turns.Release()
		return d.dial()
	}
	return d.idle, nil
}

func (d *Dialer) Back() { d.turns.Release() }
