// Package ignoredwait: the error of a semaphore wait is ignored, so a permit never taken is given back.
package ignoredwait

import "context"

type Permits struct{ held chan struct{} }

func NewPermits(n int) *Permits { return &Permits{held: make(chan struct{}, n)} }

func (p *Permits) Take(ctx context.Context) error {
	select {
	case p.held <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Canceled
	}
}

func (p *Permits) Give() { <-p.held }

func Compile(ctx context.Context, limit *Permits, work func() (int, error)) (int, error) {
	if limit != nil {
		limit.Take(ctx)
	}
	var size int
	if err := func() (err error) {
		if limit != nil {
			defer limit.Give() // want wrong-release
		}
		size, err = work()
		return err
	}(); err != nil {
		return 0, err
	}
	return size, nil
}

func Link(ctx context.Context, limit *Permits, work func() (int, error)) (int, error) {
	if limit != nil {
		if err := limit.Take(ctx); err != nil {
			return 0, err
		}
	}
	var size int
	if err := func() (err error) {
		if limit != nil {
			defer limit.Give()
		}
		size, err = work()
		return err
	}(); err != nil {
		return 0, err
	}
	return size, nil
}
