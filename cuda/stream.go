package cuda

import (
	"fmt"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// A Stream owns a queue of work that the device does in order. It does not
// synchronize with the default stream. It is safe for concurrent use.
type Stream struct {
	ref   *handle.Ref[*resource]
	queue *queue
}

// NewStream returns a stream, which the caller owns.
//
//pairlint:acquire
func (c *Context) NewStream() (*Stream, error) {
	q := new(queue)
	ref, err := c.build(q.create)
	if err != nil {
		return nil, err
	}
	q.list()
	return &Stream{ref, q}, nil
}

// create is the builder of q's stream.
func (q *queue) create(r *resource, s *handle.Scope) error {
	q.resource, q.held = r, map[*resource]hold{}
	if err := r.create(s, api.StreamCreate, api.StreamDestroy, native.Int(api.StreamNonBlocking)); err != nil {
		return err
	}
	s.Defer(q.destroyFences)
	s.Defer(func() error {
		defer q.unlist()
		return q.finish() // Stream-ordered memory may have been freed since Close.
	})
	return nil
}

func (s *Stream) lent() loan { return loan{orZero(s).ref, "Stream"} }

// use keeps the stream alive while f runs.
func (s *Stream) use(f func(*queue) error) error {
	return s.lent().use(func(*resource) error { return f(s.queue) })
}

// useLive is use for what cannot be captured.
func (s *Stream) useLive(what string, f func(*queue) error) error {
	return s.use(func(q *queue) error {
		if q.capture != nil {
			return fmt.Errorf("%w: %s on a stream that is being captured", ErrCapture, what)
		}
		return f(q)
	})
}

// Synchronize waits for the work that has been queued.
func (s *Stream) Synchronize() error { return s.useLive("Synchronize", (*queue).synchronize) }

// Done reports whether all the work that has been queued is finished.
func (s *Stream) Done() (done bool, err error) {
	err = s.useLive("Done", func(q *queue) error {
		_, queued := q.progress()
		err := q.ctx.do(func() (err error) {
			done, err = q.ctx.query(api.StreamQuery, q.raw)
			return err
		})
		if !done {
			return err
		}
		return join(err, q.retire(queued))
	})
	return done, err
}

// Do calls f on a locked thread on which the context is current, and lends it the
// CUstream, so that other code, such as cuBLAS, can queue work. That work keeps
// uses alive, as a launch does its arguments, even if f fails or panics.
//
// As with [Context.Do], no [iter.Pull] may cross into or out of f: Go would end the process.
func (s *Stream) Do(f func(stream uintptr) error, uses ...Resource) error {
	if f == nil {
		return errNilFunc
	}
	return s.use(func(q *queue) (err error) {
		var kept handle.Scope
		defer kept.CloseInto(&err)
		loans, err := q.ctx.keepAll(&kept, loansOf(uses))
		if err != nil {
			return err
		}
		// The work is entered afterwards, so that f runs unlocked and can use s.
		defer func() { err = join(err, q.enter(loans)) }()
		return q.ctx.do(func() error { return f(q.raw) })
	})
}

// enter accounts for work that other code has queued. If the stream was closed
// meanwhile, it cannot hold the loans, and so waits for the work instead.
func (q *queue) enter(loans []loan) error {
	err := q.submit(loans, func() error { return nil })
	if err == nil {
		return nil
	}
	q.count()
	return join(err, q.finish())
}

// Close waits for the queued work, lets go of all that it used, and returns its
// error. On a stream that a capture has lent, it does nothing.
//
//pairlint:release repeat
func (s *Stream) Close() (err error) {
	q := orZero(s).queue
	if q == nil || q.capture != nil || !q.shut() {
		return nil
	}
	defer func() { err = join(err, s.ref.Close()) }()
	return q.finish()
}
