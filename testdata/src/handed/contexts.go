package handed

import (
	"context"
	"net/http"
)

type worker struct {
	ctx    context.Context
	cancel context.CancelFunc
}

func (w *worker) Close() { w.cancel() }

func idle() *worker {
	w := new(worker)
	w.ctx, w.cancel = context.WithCancel(context.Background())
	return w
}

func running() *worker {
	ctx, cancel := context.WithCancel(context.Background())
	go func() { <-ctx.Done() }()
	return &worker{ctx, cancel}
}

func under(parent context.Context) *worker {
	ctx, cancel := context.WithCancel(parent)
	return &worker{ctx, cancel}
}

func serving(r *http.Request) *worker {
	ctx, cancel := context.WithCancel(r.Context())
	go func() { <-ctx.Done() }()
	return &worker{ctx, cancel}
}

// Right: nothing refers to the context, and nothing waits for it.
func Idle() error { return idle().ctx.Err() }

// Right: it ends with the request.
func Serving(r *http.Request) error { return serving(r).ctx.Err() }

// Wrong: the goroutine never ends.
func Running() error {
	return running().ctx.Err() // want leak
}

// Wrong: the parent keeps it.
func Under(parent context.Context) error {
	return under(parent).ctx.Err() // want leak
}
