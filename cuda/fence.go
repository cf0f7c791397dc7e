package cuda

import (
	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// A fence is an event that completes after an operation.
type fence struct {
	event uintptr
	after uint64
}

// fenceInterval bounds how many operations go by without a fence, so that a stream
// that nobody waits for still lets go of what is closed.
const fenceInterval = 16

// poll returns the operation before the newest fence that has completed, or 0.
func (q *queue) poll() (passed uint64, err error) {
	for _, f := range q.fences {
		if ready, err := q.ctx.query(api.EventQuery, f.event); !ready {
			return passed, err
		}
		passed = f.after
	}
	return passed, nil
}

// fence records an event after the newest operation.
func (q *queue) fence() error {
	if len(q.spare) == 0 {
		var event uintptr
		if err := q.ctx.call(api.EventCreate, native.Out(&event), native.Int(api.EventDisableTiming)); err != nil {
			return err
		}
		q.spare = append(q.spare, event)
	}
	last := len(q.spare) - 1
	if err := q.ctx.call(api.EventRecord, native.Raw(q.spare[last]), native.Raw(q.raw)); err != nil {
		return err
	}
	q.fences = append(q.fences, fence{q.spare[last], q.queued})
	q.spare, q.fenced = q.spare[:last], q.queued
	return nil
}

func (q *queue) fenceAfter(n uint64) (fence, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, f := range q.fences {
		if f.after >= n {
			return f, true
		}
	}
	return fence{}, false
}

// destroyFences is for the release of the stream, when nothing else can reach q's events.
func (q *queue) destroyFences() error {
	var s handle.Scope
	for _, event := range q.takeEvents() {
		s.Defer(q.ctx.releaser(api.EventDestroy, event))
	}
	return s.Close()
}

func (q *queue) takeEvents() []uintptr {
	q.mu.Lock()
	defer q.mu.Unlock()
	events := q.spare
	for _, f := range q.fences {
		events = append(events, f.event)
	}
	q.spare, q.fences = nil, nil
	return events
}
