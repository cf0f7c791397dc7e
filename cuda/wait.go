package cuda

import (
	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/native"
)

func (q *queue) progress() (done, queued uint64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.done, q.queued
}

// lastUse returns an operation after which q does not use r, or 0.
func (q *queue) lastUse(r *resource) uint64 {
	q.mu.Lock()
	defer q.mu.Unlock()
	if r.home == q {
		return q.queued
	}
	return q.held[r].last
}

// await waits until operation n is done. The caller need not keep the stream alive.
func (q *queue) await(n uint64) (err error) {
	if done, _ := q.progress(); n <= done {
		return nil
	}
	stream, err := q.self.Upgrade()
	if err != nil {
		return nil // Its Close has waited for all the work.
	}
	defer func() { err = join(err, stream.Close()) }()
	f, ok := q.fenceAfter(n)
	if !ok {
		return q.synchronize()
	}
	// If the event is recorded again meanwhile, its fence has been passed already.
	if err := q.ctx.callIn(api.EventSynchronize, native.Raw(f.event)); err != nil {
		return err
	}
	return q.retire(f.after)
}

func (q *queue) synchronize() error {
	_, queued := q.progress()
	if err := q.ctx.callIn(api.StreamSynchronize, native.Raw(q.raw)); err != nil {
		return err
	}
	return q.retire(queued)
}

// shut makes q refuse further work, and reports whether it was open.
func (q *queue) shut() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	wasOpen := !q.closed
	q.closed = true
	return wasOpen
}

// count notes work that was queued without submit.
func (q *queue) count() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.queued++
}

// finish waits for all of q's work, and lets go of what it used even if that fails.
func (q *queue) finish() (err error) {
	done, queued := q.progress()
	if done == queued || q.capture != nil {
		return nil
	}
	defer func() { err = join(err, q.retire(queued)) }()
	return q.ctx.drain(q.raw)
}
