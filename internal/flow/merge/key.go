package merge

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// key hashes what two states must agree on to be merged: the obligation, its
// holders, the deferred calls that bear on it, and the tracked values. The parts
// are summed, so their order does not count.
func (w *Worklist) key(s *state.State) uint64 {
	h := hash.Mix(s.Ob.Hash(), hash.Bit(s.FailedTest)|hash.Bit(s.Panicked != nil)<<1)
	for i := range s.Frames {
		h += hash.Mix(uint64(i), w.frameKey(s, &s.Frames[i]))
	}
	// A loop can make many objects and facts that are alike. They count once.
	parts := w.scratch[:0]
	add := func(part uint64) {
		if part != 0 && !slices.Contains(parts, part) {
			parts = append(parts, part)
			h += part
		}
	}
	var holders uint64
	for _, c := range s.Memory {
		if part := w.cellKey(s, c); w.Tracked.Sampled && w.Tracked.values[c.Object.Origin] == Untracked {
			holders += hash.Bit(part != 0)
		} else {
			add(part)
		}
	}
	h += min(holders, fewHolders)
	for _, i := range w.Tracked.Guards {
		h += hash.Mix(uint64(i), w.describe(s, w.Params[i], Exactly))
	}
	for _, a := range s.PureResults {
		if w.Tracked.names[a.Callee.Full] {
			add(hash.Mix(a.Result.Shape, hash.Range(s.RangeOf(a.Result))))
		}
	}
	if w.Recovered != nil {
		h += hash.Mix(7, hash.Range(s.RangeOf(w.Recovered)))
	}
	for _, f := range s.Constraints {
		if w.watches(f.Of) {
			add(hash.Mix(f.Of.Shape, hash.Range(f.In)))
		}
	}
	for _, b := range s.Balances {
		if w.Goal.Keyed && b.Name == w.Goal.Name && b.Count != 0 {
			add(hash.Mix(b.Handle.Shape, uint64(b.Count)+hash.String(b.Pair)))
		}
	}
	w.scratch = parts
	return h
}

func (w *Worklist) frameKey(s *state.State, f *state.Frame) uint64 {
	h := hash.Bit(f.Recovered) | hash.Bit(f.Entering && s.Ob.Count > 0)<<1
	if u := f.Unwinding; u != nil {
		h = hash.Mix(h, uint64(u.Way))
		if w.Goal.Everything {
			h = hash.Mix(h, hash.String(u.Cause.Class()))
		}
	}
	var holders uint64
	for _, reg := range f.Registers {
		how := w.Tracked.values[reg.Info.Value]
		if part := w.valueKey(s, reg.Term, how); part != 0 && how == Untracked && w.Tracked.Sampled {
			holders++
		} else if part != 0 {
			h += hash.Mix(reg.Info.ID, part)
		}
	}
	var order, last, panics, count uint64
	for _, d := range f.Defers {
		if !w.DeferMatters(s, d) {
			panics |= hash.Bit(d.Panics)
			continue
		}
		id := d.ID
		if w.Goal.IsOwed() && w.Goal.Pair.Repeat && d.Callee != nil && d.Callee.Has(rules.Release) {
			id = hash.String(d.Callee.Full) // a repeat is harmless, so one is as good as several
		}
		if key := id + w.operandsKey(s, d) + panics; key != last || id == d.ID {
			order, last, count = hash.Mix(order, key), key, count+1
		}
		panics = 0
	}
	if w.Tracked.Sampled {
		return h + hash.Mix(min(holders, fewHolders), min(count, fewHolders))
	}
	return h + order + panics<<2
}

// fewHolders is as far as a sampling run counts holders and deferred calls.
const fewHolders = 3

func (w *Worklist) operandsKey(s *state.State, d *state.Call) uint64 {
	var h uint64
	if d.Value != nil {
		h = w.valueKey(s, d.Value, Untracked)
	}
	for i, arg := range d.Args {
		h = hash.Mix(h, w.valueKey(s, arg, w.Tracked.values[d.Source(i)]))
	}
	return h
}

func (w *Worklist) valueKey(s *state.State, t *term.Term, how Precision) uint64 {
	var h uint64
	switch {
	case t.Kind == term.Tuple:
		for _, part := range t.Parts {
			if key := w.valueKey(s, part, how); key != 0 || h != 0 {
				h = hash.Mix(h, key)
			}
		}
		return h
	case t.FromAcquire:
		h = t.Shape
	case s.Ob.Follows() && (s.Reaches(t) || s.Ob.Handle.DerivesFrom(t.Unbox())):
		h = t.Shape + uint64(t.Kind) + 1
	case t.Kind == term.Closure && len(t.Parts) > 0 && w.Goal.Keyed && w.Relevance.MayRelease(s, t):
		h = t.Shape
	case t.Kind == term.Closure && len(t.Parts) > 0 && s.Ob.Handle == nil && w.Goal.IsOwed() && !w.Goal.Keyed:
		h = t.Shape // it may capture the variable that gets the handle
	}
	if how != Untracked {
		h = hash.Mix(h, w.describe(s, t, how))
	}
	return h
}

func (w *Worklist) cellKey(s *state.State, c state.Cell) uint64 {
	how := Untracked
	if c.Object.Origin != nil {
		how = w.Tracked.values[c.Object.Origin]
	}
	if !c.Object.Local && w.Tracked.names[c.Object.LastGlobal()] {
		how = Exactly
	}
	h := w.contentKey(s, c.Content, how)
	if c.Object.Origin != nil && w.Tracked.isPartOf(c.Object.Origin) && !term.RestOf(c.Content).IsZero() {
		h++ // its tracked parts may no longer be zero
	}
	if h == 0 {
		return 0
	}
	return hash.Mix(c.Object.Shape, h+hash.Bit(slices.Contains(s.Shared, c.Object)))
}

func (w *Worklist) contentKey(s *state.State, t *term.Term, how Precision) uint64 {
	if t.Kind != term.Aggregate || !w.Spend() {
		return w.valueKey(s, t, how)
	}
	var fields, elements uint64
	for _, e := range t.Entries {
		how := Untracked
		if w.Tracked.selects(e.Step, e.Index) {
			how = Exactly
		}
		switch part := w.contentKey(s, e.Value, how); {
		case part == 0:
		case e.Step.Kind == summary.Field:
			fields += hash.Mix(hash.String(e.Step.Name), part)
		default:
			elements |= 1 << (hash.Mix(part, 8) % 64) // a set, so that a growing slice converges
		}
	}
	return fields + elements + w.valueKey(s, t.Base, Untracked)
}

// describe hashes what is known of a tracked value.
func (w *Worklist) describe(s *state.State, t *term.Term, how Precision) uint64 {
	if t.Kind == term.Aggregate && !w.Over {
		return w.contentKey(s, t, how)
	}
	known := s.RangeOf(t)
	h := hash.Range(known)
	if t.Size != nil && t.Kind != term.Constant && how == Exactly {
		h = hash.Mix(h, hash.Range(s.RangeOf(t.Size)))
	}
	switch {
	case how == Roughly && t.Kind != term.Constant:
		h = hash.Range(known.Truth()) + hash.Bit(t.Local)
		if t.Rooted() && t.Depth <= 2 {
			h = hash.Mix(h, t.Shape)
		}
		return h
	case t.Kind == term.Closure, t.Kind == term.Box && how == Exactly:
		return hash.Mix(h, t.Shape)
	}
	for ; t.IsTest(); t = t.Base {
		if known.Lo != known.Hi {
			h = hash.Mix(h, t.Shape)
		}
	}
	t.Watched = w.Epoch
	return h
}

// watches reports whether a fact about t belongs in the key.
func (w *Worklist) watches(t *term.Term) bool {
	switch t.Kind {
	case term.Field, term.Element:
		return w.Tracked.selects(t.Step, t.Index)
	case term.Deref:
		return t.Base.Watched == w.Epoch || w.Tracked.names[t.Base.LastGlobal()]
	case term.Length, term.HasType:
		return t.Base.Watched == w.Epoch || w.watches(t.Base)
	case term.Operation:
		return t.Base.Watched == w.Epoch || t.Index.Watched == w.Epoch || w.watches(t.Base) || w.watches(t.Index)
	}
	return false
}
