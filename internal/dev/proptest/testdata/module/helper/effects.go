package helper

import (
	"example.com/sample/ledger"
	"example.com/sample/res"
)

// These go on using a handle by its number, so that an analyzer sees only a loan.

// Log has an effect and no other.
func Log(n int) { ledger.Note('g', n) }

// A Writer needs the handle that it was last given until it is flushed.
type Writer struct{ ids []ledger.ID }

// Reset gives w a handle.
func (w *Writer) Reset(h *res.Handle) {
	if h != nil {
		ledger.Need(h.ID, 1)
		w.ids = append(w.ids, h.ID)
	}
}

// Flush is done with the handles.
func (w *Writer) Flush() {
	ledger.Note('w', 0)
	for _, id := range w.ids {
		ledger.Need(id, -1)
	}
	w.ids = nil
}

// A Job needs a handle until it is waited for.
type Job struct{ w Writer }

// Start starts a job.
func Start(h *res.Handle) *Job {
	j := new(Job)
	j.w.Reset(h)
	return j
}

// Wait ends the job.
func (j *Job) Wait() { j.w.Flush() }

// Watch needs a handle until Unwatch.
func Watch(h *res.Handle) {
	if h != nil {
		ledger.Need(h.ID, 1)
	}
}

// Unwatch ends that.
func Unwatch(h *res.Handle) {
	if h != nil {
		ledger.Need(h.ID, -1)
	}
}

// Describe takes a lock for a moment, as a String method may.
func Describe(m *res.Mutex) { ledger.Enter(m.ID) }

// Describe takes the lock of t for a moment.
func (t *Table) Describe() { ledger.Enter(t.Mu.ID) }
