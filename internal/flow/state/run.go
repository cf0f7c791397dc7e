package state

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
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
	Terms    *term.Table
	Observer Observer

	Fn    *ssa.Function
	Goal  Goal
	Level rules.Level // up to which panics are followed

	Params, Free []*term.Term // the values of Fn's parameters and captured variables
	Recovered    *term.Term   // what recover returns in Fn itself, once a path has called it

	Budget, Steps int
	Over          bool // a budget has run out
	visits        int  // of terms, which count as fractions of a step
}

// Adjust changes the balance of a handle that is not the tracked one.
func (r *Run) Adjust(s *State, handle *term.Term, pair string, by int) {
	if r.Goal.IsOwed() {
		s.Adjust(handle, pair, by)
	}
}

// Spend charges for visiting one term, and reports whether the budget allows it.
// If not, the run is over and what it computes from then on is not used.
func (r *Run) Spend() bool {
	const perStep = 16
	if r.visits++; r.visits%perStep == 0 {
		r.Steps++
	}
	r.Over = r.Over || r.Steps > r.Budget
	return !r.Over
}

// CapturesConstants reports whether each variable that a call's literal captures has had its only assignment.
func (r *Run) CapturesConstants(s *State, c *Call) bool {
	for i, variable := range c.Free {
		family, content := r.IR.Family(c.Callee.Fn), s.Content(variable)
		if content == nil || content.IsZero() || len(family.Stores[family.Variable(c.Callee.Fn.FreeVars[i])]) != 1 {
			return false
		}
	}
	return true
}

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

// Delegate notes that the path has set something going that may release the handle for it.
func (r *Run) Delegate(s *State) {
	s.Ob.Delegated = s.Ob.Handle != nil && r.Goal.IsOwed() && r.Goal.Pair.Owed == rules.IfPaired
}

// IsOwnBalance reports whether v was itself locked or retained on this path.
func (r *Run) IsOwnBalance(s *State, v *term.Term) bool {
	return r.Goal.IsOwed() && s.BalanceOf(v, r.Goal.Pair.Name) > 0
}

// Fresh returns a new unknown value for v, which belongs to the top frame.
func (r *Run) Fresh(s *State, v ssa.Value) *term.Term {
	t := term.NewSymbol(s.Top().Body.Info(v).ID)
	t.Origin = v
	return t
}

// A Goal says what a run follows, as far as the parts below its client need to know.
// The zero goal follows an input of the function, for which nothing is reported.
type Goal struct {
	// Everything says that no handle is followed. Each input matters alike, so a
	// value that may be one of several is kept as their union.
	Everything bool
	// Release is the key of the release that counts for an input.
	Release summary.Release

	// Pair is that of a handle which the function acquires, and so owes.
	Pair *rules.Pair
	// Keyed says that the handle exists before its acquire, as a lock does, and name which field or global holds it.
	Keyed bool
	Name  string
	// Wrapper is the callee that yields the handle inside a value with a release of its own, if one does.
	Wrapper *model.Callee
	// Located says that the client ends the paths which have passed the acquire by.
	Located bool
	// Rough says that the run only has to show that no path has a fault, and so may drop what it knows.
	Rough bool
	// Apart keeps apart the paths that lose the handle at different places.
	Apart bool
}

// IsOwed reports whether the function acquires the handle, so that what becomes of it may be reported.
func (g *Goal) IsOwed() bool { return g.Pair != nil }

// IsLock reports whether the function acquires a lock. No value owns one.
func (g *Goal) IsLock() bool { return g.Pair != nil && g.Pair.Kind == rules.Lock }

// IsSignal reports whether the handle counts work that is usually ended elsewhere,
// as a WaitGroup does. Callers are not told of it.
func (g *Goal) IsSignal() bool { return g.IsLock() && g.Pair.Owed == rules.IfPaired }

// Assume makes guesses on the path of s. The empty set is none.
func (r *Run) Assume(s *State, guesses assumption.Set) {
	if guesses != 0 {
		r.Observer.Assume(s, guesses)
	}
}
