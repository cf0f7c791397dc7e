package scan

import (
	"go/types"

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

// Start returns s once for each way in which the error parameters can be
// nil, so that a summary says what a function such as errors.Is makes of nil.
func (l *Scanner) Start(s *state.State) []*state.State {
	states := []*state.State{s}
	for _, i := range l.Work.Tracked.Guards {
		if !ir.IsError(l.Fn.Params[i].Type()) {
			continue
		}
		for _, isNil := range states {
			notNil := isNil.Clone()
			isNil.Constrain(l.Params[i], summary.False)
			notNil.Constrain(l.Params[i], summary.NonZero())
			states = append(states, notNil)
		}
	}
	return states
}

// Accessed notes that a parameter must be live.
func (l *Scanner) Accessed(_ *state.State, _ ssa.Instruction, address *term.Term) { l.used(address) }

// Intercept notes the parameters that a call needs to be live.
func (l *Scanner) Intercept(_ *state.State, c *state.Call) ([]state.Branch, bool) {
	if c.Callee == nil {
		return nil, true
	}
	uses := l.Model.SummaryOf(c.Callee).Uses
	for i, arg := range c.Args {
		if c.NeedsLive(i, uses) {
			l.used(arg)
		}
	}
	return nil, true
}

// MayDestroy notes that the package does not simply forget a field.
func (l *Scanner) MayDestroy(_ *state.State, _ *state.Call, t *term.Term) {
	l.Owners.Fields.Note(t, owner.FieldUse{})
}

// ReleaseAll notes that what t holds is released by a call that hides how.
func (l *Scanner) ReleaseAll(s *state.State, _ *state.Call, t *term.Term, _ assumption.Set) {
	l.Effects.Escape(s, t, false)
	l.Effects.GiveAway(s, t, effects.Cover{}, func(leaf *term.Term, _ effects.Cover) {
		l.Owners.Fields.Note(leaf, owner.FieldUse{Release: summary.Take})
	})
}

// Finish records a way out, and where it leaves the inputs.
func (l *Scanner) Finish(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term) {
	o := l.ExitOutcome(s, at, way, results)
	for _, h := range l.Effects.Holdings(s, results, matters) {
		l.held(h)
	}
	for _, result := range results {
		l.Assumed |= result.Assumed
	}
	l.describeResults(s, o, results)
	if way == summary.Returns {
		l.noteBalances(s)
	}
	l.Record(o)
}

// Matters implements [client].
func (l *Scanner) Matters(o *interp.Outcome) bool { return l.IsWorthSettling(o) }

func (l *Scanner) describeResults(s *state.State, o *interp.Outcome, results []*term.Term) {
	if o.Unwind != nil {
		o.Key = hash.Mix(o.Key, hash.String(o.Unwind.Cause.Class()))
	}
	for _, result := range results {
		var v summary.Value
		if place, ok := result.ToPlace(); ok && result.Kind != term.Box && result.Kind != term.View && place.Depth() <= summary.MaxDepth && !place.Has(summary.Element) {
			v.Same = &place
			o.Key = hash.Mix(o.Key, result.Shape)
		}
		v.Fresh = result.Unbox().Local && l.isUnshared(s, result.Unbox())
		if v.Type = result.TypeName; result.Kind == term.Box {
			v.Type = types.TypeString(result.Dynamic, nil)
		}
		o.Key = hash.Mix(o.Key, hash.String(v.Type)+hash.Bit(v.Fresh))
		o.Results = append(o.Results, v)
		o.NilResults = append(o.NilResults, s.RangeOf(result).IsZero())
	}
}

// isUnshared reports whether nothing but the results refers to a local object.
func (l *Scanner) isUnshared(s *state.State, object *term.Term) bool {
	for _, shared := range s.Shared {
		if shared == object {
			return false
		}
	}
	return len(l.Effects.Holdings(s, nil, func(t *term.Term) bool { return t == object })) == 0
}

// Assume notes the panics of the function's own that are left out. A guess about a value goes with the results.
func (l *Scanner) Assume(_ *state.State, guesses assumption.Set) {
	l.Assumed |= guesses & assumption.CheckHolds
}
