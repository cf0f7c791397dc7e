package merge

import (
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/state"
)

// A Worklist holds the states of one run that are yet to be run, and remembers those that it has seen.
type Worklist struct {
	*state.Run
	Relevance state.Relevance
	Tracked   *Tracking

	Merged bool   // some state was dropped in favour of another
	Again  bool   // the tracking has changed during the run
	Epoch  uint32 // counts the collections

	queues   [][]*state.State // by the number of doubts
	seen     map[uint64]bool
	crowding map[uint64]int
	scratch  []uint64
}

// New returns an empty one.
func New(run *state.Run, tracked *Tracking, relevance state.Relevance) *Worklist {
	return &Worklist{Run: run, Relevance: relevance, Tracked: tracked, seen: map[uint64]bool{}, crowding: map[uint64]int{}}
}

const statesPerPoint = 512

const fewerStates = 32 // for a sketch or a sample, or while values are tracked only to get guards

// DeferMatters reports whether states must agree on a deferred call to be merged.
func (w *Worklist) DeferMatters(s *state.State, d *state.Call) bool {
	if d.Recovers || w.Tracked.defers[d.Instr] {
		return true
	}
	if d.Callee != nil && d.Callee.Fn != nil && d.Callee.Fn.Parent() != nil {
		for _, i := range w.IR.Family(d.Callee.Fn).Assigned[d.Callee.Fn] {
			if origin := d.Free[i].Origin; origin != nil && w.Tracked.values[origin] != Untracked {
				return true
			}
		}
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

func (w *Worklist) Enqueue(s *state.State) {
	for len(w.queues) <= len(s.Doubts) {
		w.queues = append(w.queues, nil)
	}
	w.queues[len(s.Doubts)] = append(w.queues[len(s.Doubts)], s)
}

// QueueCount returns one more than the most doubts that a queued state has had.
func (w *Worklist) QueueCount() int { return len(w.queues) }

// Dequeue returns the oldest state with that many doubts, or nil.
func (w *Worklist) Dequeue(doubts int) *state.State {
	queue := w.queues[doubts]
	if len(queue) == 0 {
		return nil
	}
	s := queue[0]
	queue[0], w.queues[doubts] = nil, queue[1:]
	return s
}

// Merge queues s at a point where paths can meet.
func (w *Worklist) Merge(s *state.State) {
	s.Pending = true
	w.Enqueue(s)
}

// Admit reports whether s differs in a way that matters from the states that were at its point before.
func (w *Worklist) Admit(s *state.State) bool {
	w.lighten(s)
	s.Collected = s.Size()
	w.Steps += s.Collected / 8
	point := s.Point() + w.RouteKey(s)
	key := hash.Mix(point, w.key(s))
	if novel := w.isUncovered(s, point); w.seen[key] {
		w.Merged = w.Merged || !novel
		return novel
	}
	w.seen[key] = true
	limit := statesPerPoint
	if w.Tracked.Seeded || w.Tracked.Sampled || w.Goal.Rough {
		limit = fewerStates
	}
	if w.crowding[point]++; w.crowding[point] > limit {
		w.Over = true
	}
	return true
}

// Watch tracks a field from now on. If states were merged without regard to it, another round is due.
func (w *Worklist) Watch(field string) {
	if !w.Tracked.names[field] {
		w.Tracked.names[field], w.Again = true, w.Again || w.Merged
	}
}
