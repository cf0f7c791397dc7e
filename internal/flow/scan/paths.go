package scan

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// Start returns s once for each way in which the errors that it is given can be
// nil, so that a summary says what a function such as errors.Is makes of nil.
func (sc *Scanner) Start(s *state.State) []*state.State {
	states := []*state.State{s}
	var errors []*term.Term
	for _, i := range sc.Work.Tracked.Guards {
		if ir.IsError(sc.Fn.Params[i].Type()) {
			errors = append(errors, sc.Params[i])
		}
	}
	for _, kept := range sc.Work.Tracked.FieldGuards {
		errors = append(errors, sc.Heap.FieldOf(s, sc.Params[kept.Index], sc.Fn.Params[kept.Index].Type(), kept.Field))
	}
	for _, err := range errors {
		for _, isNil := range states {
			notNil := isNil.Clone()
			isNil.Constrain(err, summary.False)
			notNil.Constrain(err, summary.NonZero())
			states = append(states, notNil)
		}
	}
	return states
}

// Intercept notes the locks that a call takes.
func (sc *Scanner) Intercept(s *state.State, c *state.Call) ([]state.Branch, bool) {
	sc.noteLocks(s, c)
	return nil, true
}

// MayDestroy notes that the package does not simply forget a field.
func (sc *Scanner) MayDestroy(_ *state.State, _ *state.Call, t *term.Term) {
	sc.Owners.Fields.Note(t, owner.FieldUse{})
}

// ReleaseAll notes that what t holds is released by a call that hides how.
func (sc *Scanner) ReleaseAll(s *state.State, _ *state.Call, t *term.Term, _ assumption.Set) {
	sc.Effects.Escape(s, t, false)
	sc.Effects.GiveAway(s, t, effects.Cover{}, func(leaf *term.Term, _ effects.Cover) {
		sc.Owners.Fields.Note(leaf, owner.FieldUse{Release: summary.Take})
	})
}

// Finish records a way out, and where it leaves the inputs.
func (sc *Scanner) Finish(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term) {
	o := sc.ExitOutcome(s, at, way, results)
	for _, h := range sc.Effects.Holdings(s, results, matters) {
		sc.held(h)
	}
	for _, result := range results {
		sc.Assumed |= result.Assumed
	}
	sc.describeResults(s, o, results)
	if way == summary.Returns {
		sc.noteBalances(s)
	}
	sc.Record(o)
}

// Matters reports whether callers gain by another run that settles the doubts of o.
func (sc *Scanner) Matters(o *interp.Outcome) bool { return sc.IsWorthSettling(o) }

// describeResults adds to o what a caller can know of each result. Paths that differ in that are different outcomes.
func (sc *Scanner) describeResults(s *state.State, o *interp.Outcome, results []*term.Term) {
	if o.Unwind != nil {
		o.Key = hash.Mix(o.Key, hash.String(o.Unwind.Cause.Class()))
	}
	for _, result := range results {
		v := summary.Value{Same: exactPlace(result), Type: result.TypeName}
		if v.Same != nil {
			o.Key = hash.Mix(o.Key, result.Shape)
		}
		v.Fresh = result.Unbox().Local && sc.isUnshared(s, result.Unbox())
		v.Kept = result.Unbox().Local && !v.Fresh
		if result.Kind == term.Box {
			v.Type = types.TypeString(result.Dynamic, nil)
		}
		o.Key = hash.Mix(o.Key, hash.String(v.Type)+hash.Bit(v.Fresh))
		o.Results = append(o.Results, v)
		o.NilResults = append(o.NilResults, s.RangeOf(result).IsZero())
	}
}

// exactPlace returns the place at which a caller finds the very value t, as for "return s.conn", or nil.
func exactPlace(t *term.Term) *summary.Place {
	place, ok := t.ToPlace()
	isConverted := t.Kind == term.Box || t.Kind == term.View
	if !ok || isConverted {
		return nil
	}
	if place.Depth() > summary.MaxDepth || place.Has(summary.Element) {
		return nil
	}
	return &place
}

// isUnshared reports whether nothing but the results refers to a local object.
func (sc *Scanner) isUnshared(s *state.State, object *term.Term) bool {
	if slices.Contains(s.Shared, object) {
		return false
	}
	return len(sc.Effects.Holdings(s, nil, func(t *term.Term) bool { return t == object })) == 0
}

// Assume notes the panics of the function's own that are left out. A guess about a value goes with the results.
func (sc *Scanner) Assume(_ *state.State, guesses assumption.Set) {
	sc.Assumed |= guesses & assumption.CheckHolds
}
