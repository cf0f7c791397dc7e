package merge

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/state"
)

const (
	// statesPerPoint bounds the keys at one point. More mean that independent conditions
	// are multiplying, so the run is over at once, and does not spend its whole budget first.
	statesPerPoint = 512
	// fewerStates is the same for a run that has something to fall back on, or is itself the last
	// resort: a rough one, a sample, or one that tracks values only to get guards.
	fewerStates = 32
	// itemsPerStep is how much of a state's size can be hashed for the price of one instruction.
	itemsPerStep = 8
)

// A Worklist holds the states of one run that are yet to be run, and remembers those that it has seen.
type Worklist struct {
	*state.Run
	Relevance state.Relevance
	Tracked   *Tracking

	Merged bool   // some state was dropped in favour of another
	Again  bool   // the tracking has grown since a state was dropped, so another run may differ
	Epoch  uint32 // counts the collections; the last marked each term that it reached with this

	queues   [][]*state.State // by the number of doubts
	seen     map[uint64]bool  // the keys and features, each mixed with its point
	crowding map[uint64]int   // how many keys each point has had
	scratch  []uint64
}

// New returns an empty work list for a run.
func New(run *state.Run, tracked *Tracking, relevance state.Relevance) *Worklist {
	return &Worklist{Run: run, Relevance: relevance, Tracked: tracked, seen: map[uint64]bool{}, crowding: map[uint64]int{}}
}

// Enqueue queues s behind the states with as many doubts.
func (w *Worklist) Enqueue(s *state.State) {
	for len(w.queues) <= len(s.Doubts) {
		w.queues = append(w.queues, nil)
	}
	s.Queued, w.queues[len(s.Doubts)] = true, append(w.queues[len(s.Doubts)], s)
}

// Merge queues s at a point where paths can meet. Whoever dequeues it must collect it, and ask whether it is admitted.
func (w *Worklist) Merge(s *state.State) {
	s.Pending = true
	w.Enqueue(s)
}

// QueueCount returns one more than the most doubts that a queued state has had.
func (w *Worklist) QueueCount() int { return len(w.queues) }

// Dequeue returns the oldest state with that many doubts, or nil. The number must be less than [Worklist.QueueCount].
func (w *Worklist) Dequeue(doubts int) *state.State {
	queue := w.queues[doubts]
	if len(queue) == 0 {
		return nil
	}
	s := queue[0]
	s.Queued, queue[0], w.queues[doubts] = false, nil, queue[1:]
	return s
}

// Clear discards the states that are still queued.
func (w *Worklist) Clear() {
	for doubts := range w.queues {
		for s := w.Dequeue(doubts); s != nil; s = w.Dequeue(doubts) {
			s.Discard()
		}
	}
}

// Admit reports whether s, which has just been collected, differs in a way
// that matters from the states that were at its point before.
func (w *Worklist) Admit(s *state.State) bool {
	w.lighten(s)
	s.Collected = s.Size()
	w.Steps += s.Collected / itemsPerStep
	point := s.Point() + w.RouteKey(s)
	key := hash.Mix(point, w.key(s))
	uncovered := w.isUncovered(s, point, key)
	if w.seen[key] {
		w.Merged = w.Merged || !uncovered
		return uncovered
	}
	w.seen[key] = true
	limit := statesPerPoint
	if w.Tracked.Seeded || w.Tracked.Sampled || w.Goal.Rough {
		limit = fewerStates
	}
	w.crowding[point]++
	if w.crowding[point] > limit {
		w.Over = true
	}
	return true
}

// DeferMatters reports whether states must agree on a deferred call to be merged. If a call that
// was deferred before the acquire turns out to bear on the handle, it is tracked from then on.
func (w *Worklist) DeferMatters(s *state.State, d *state.Call) bool {
	if d.Recovers || w.Tracked.defers[d.Instr] || w.assignsTracked(d) {
		return true
	}
	if !w.Relevance.BearsOn(s, d) {
		return false
	}
	if d.Early {
		// States that lacked it may have been merged away before the handle was known.
		w.Tracked.defers[d.Instr] = true
		w.Again = w.Again || w.Merged
	}
	return true
}

// assignsTracked reports whether d calls a literal that assigns a tracked variable, as in defer func() { err = nil }().
func (w *Worklist) assignsTracked(d *state.Call) bool {
	if d.Callee == nil || d.Callee.Fn == nil || d.Callee.Fn.Parent() == nil {
		return false
	}
	return slices.ContainsFunc(w.IR.Family(d.Callee.Fn).Assigned[d.Callee.Fn], func(i int) bool {
		origin := d.Free[i].Origin
		return origin != nil && w.Tracked.values[origin] != Untracked
	})
}

// Watch tracks a field from now on. If states were merged without regard to it, another round is due.
func (w *Worklist) Watch(field string) {
	if !w.Tracked.names[field] {
		w.Tracked.names[field], w.Again = true, w.Again || w.Merged
	}
}
