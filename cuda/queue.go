package cuda

import (
	"cmp"
	"slices"
	"sync"

	"github.com/pairlint/pairlint/handle"
)

// A queue tracks the work of one stream. It numbers the operations from 1, and holds
// a count of each resource until the last operation that uses it is known to be done.
//
// It learns that by waiting, or from fences: events that it records in the stream,
// and polls. A host callback could not release anything, since it may not call CUDA.
type queue struct {
	*resource            // of the stream, which the queue does not keep alive
	capture   *recording // nil unless the work goes into a graph

	// mu is held while work is queued, so that the numbers are in the driver's order.
	// It is never held while waiting or releasing.
	mu           sync.Mutex
	closed       bool
	queued, done uint64
	fenced       uint64 // the last operation that has a fence after it
	held         map[*resource]hold
	fences       []fence   // oldest first
	spare        []uintptr // events of fences that have been passed
	params       paramBlock
}

type hold struct {
	loan
	last uint64
}

// submit calls op, with the context current, to queue work that uses the loans.
// The caller must be keeping the stream alive.
func (q *queue) submit(loans []loan, op func() error) error {
	passed, err := q.enqueue(loans, op)
	if passed == 0 {
		return err
	}
	return join(err, q.retire(passed))
}

// enqueue returns the last operation that it found to be done, or 0.
func (q *queue) enqueue(loans []loan, op func() error) (passed uint64, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed {
		return 0, closedError("Stream")
	}
	// An operation that fails may have queued part of its work, so it counts too.
	q.queued++
	host, failure := q.hold(loans)
	needsFence := q.capture == nil && (host || q.queued-max(q.fenced, q.done) >= fenceInterval)
	err = q.ctx.do(func() (err error) {
		if failure == nil {
			failure = op()
		}
		// Even after a failure, or a loop of them would hold more and more.
		if needsFence {
			if passed, err = q.poll(); err == nil {
				err = q.fence()
			}
		}
		return err
	})
	return passed, cmp.Or(failure, err)
}

// hold keeps resources, and what they need, alive until the newest operation is done.
// It reports whether Go code can touch the memory of any.
func (q *queue) hold(loans []loan) (host bool, err error) {
	for _, l := range loans {
		r, err := l.in(q.ctx)
		if err != nil {
			return false, err
		}
		if r.home == q {
			continue // Its free will be queued behind this operation.
		}
		h, ok := q.held[r]
		if !ok {
			if h.ref, err = l.ref.Clone(); err != nil {
				return false, closedError(l.kind)
			}
		}
		q.held[r] = hold{loan{h.ref, l.kind}, q.queued}
		needsHost, err := q.hold(r.needs)
		if err != nil {
			return false, err
		}
		host = host || r.host || needsHost
	}
	return host, nil
}

// retire notes that the operations up to n are done, and lets go of what only they used.
func (q *queue) retire(n uint64) (err error) {
	var unused handle.Scope
	defer unused.CloseInto(&err)
	q.mu.Lock()
	defer q.mu.Unlock()
	if n <= q.done {
		return nil
	}
	q.done = n
	passed := 0
	for ; passed < len(q.fences) && q.fences[passed].after <= n; passed++ {
		q.spare = append(q.spare, q.fences[passed].event)
	}
	q.fences = slices.Delete(q.fences, 0, passed)
	for r, h := range q.held {
		if h.last <= n {
			unused.Add(h.ref)
			delete(q.held, r)
		}
	}
	return nil
}
