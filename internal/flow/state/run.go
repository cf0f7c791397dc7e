package state

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/firstpass"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A Run is what all the states of one run over a function share.
type Run struct {
	IR       *ir.Program
	Model    *model.Model
	First    *firstpass.Pass
	Terms    *term.Table
	Observer Observer

	Fn    *ssa.Function
	Goal  Goal
	Level rules.Level // up to which panics are followed

	Params, Free []*term.Term // the values of Fn's parameters and captured variables
	Recovered    *term.Term   // what recover returns in Fn itself, once a path has called it

	Budget, Steps int  // the steps that it may take, and has taken
	Over          bool // the steps have run out, or a point has too many states
	visits        int  // of terms, which count as fractions of a step
}

// visitsPerStep is how many terms can be visited for the price of one instruction.
// Without a price, a few steps over huge terms could take any time.
const visitsPerStep = 16

// maxInputTerms bounds the terms of a run that follows every input, and so its memory. One that has more is deriving each
// path of its callees' subjects from each of many values, of which its own summary could list few.
const maxInputTerms = 50_000

// Spend charges for visiting one term, and reports whether the budget allows it.
// If not, the run is over and what it computes from then on is not used.
func (r *Run) Spend() bool {
	r.visits++
	if r.visits%visitsPerStep == 0 {
		r.Steps++
	}
	r.Over = r.Over || r.Steps > r.Budget || r.Goal.Everything && r.Terms.Count > maxInputTerms
	return !r.Over
}

// Assume makes guesses on the path of s. The empty set is none.
func (r *Run) Assume(s *State, guesses assumption.Set) {
	if guesses != 0 {
		r.Observer.Assume(s, guesses)
	}
}

// Fresh returns a new unknown value for v, which belongs to the top frame. Each one for the same v has the same shape.
func (r *Run) Fresh(s *State, v ssa.Value) *term.Term {
	t := r.Terms.Symbol(s.Top().Body.Info(v).ID)
	t.Origin = v
	return t
}

// LockOf identifies the lock t by the last field on its path, or else by its global. Other locks have the zero ID.
func (r *Run) LockOf(t *term.Term) model.LockID {
	for t = t.Unbox(); t.IsPath(); t = t.Base.Unbox() {
		if t.Step.Kind == summary.Field {
			return r.Model.LockIn(t.Step)
		}
	}
	return model.LockID{Name: t.LastGlobal()}
}

// Counts reports whether key names a release of the handle.
func (r *Run) Counts(key summary.Release) bool {
	if r.Goal.IsOwed() {
		return r.Model.IsReleaseOf(r.Goal.Pair, key)
	}
	return key == r.Goal.Release
}

// AddsTo reports whether an acquire or retain of pair adds to the handle's count.
func (r *Run) AddsTo(pair *rules.Pair) bool {
	if r.Goal.IsOwed() {
		return pair == r.Goal.Pair
	}
	return r.Model.IsReleaseOf(pair, r.Goal.Release)
}

// Delegate notes that the path has started a goroutine or sent a value, which
// may end a signal for it. For any other handle it means nothing.
func (r *Run) Delegate(s *State) {
	s.Ob.Delegated = s.Ob.Handle != nil && r.Goal.IsOwed() && r.Goal.Pair.Owed == rules.IfPaired
}
