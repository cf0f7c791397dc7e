package panics

import (
	"fmt"
	"go/token"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/exits"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

const (
	// VisibleDepth is how many calls down a panic is still visible. Further down nearly every function has one,
	// and its caller cannot be expected to know. Such a panic counts only from the dynamic level on.
	VisibleDepth = 3
	// maxChain bounds the callees that a panic lists, so that it does not grow in a cycle of calls.
	// Past it, a message lacks those in the middle.
	maxChain = 6
	// maxNesting bounds the function values that are followed to see whether one that calls the next can panic,
	// since closures can capture each other. One further in is taken not to.
	maxNesting = 3
)

// A Rater says which calls can panic on the paths of one run, and at which level that counts.
type Rater struct {
	*state.Run
	Heap  *memory.Heap
	Exits *exits.Returner
}

// Unwinding returns the one branch on which a call panics or ends the goroutine. That has s itself, whatever the level.
// A panic that only a rule tells of is given the callee's name, for messages.
func (r *Rater) Unwinding(s *state.State, c *state.Call, way summary.Way, cause summary.Panic) []state.Branch {
	if cause.Cause == summary.Contract && len(cause.Chain) == 0 {
		cause.Chain = []string{c.Name()}
	}
	return []state.Branch{{S: s, Unwind: &state.Unwind{At: c.Instr, Way: way, Cause: cause}}}
}

// Cause describes a panic that starts at instr, at the lowest level at which one of its kind counts.
func (r *Rater) Cause(instr ssa.Instruction, cause summary.Cause) summary.Panic {
	p := summary.Panic{Cause: cause, Level: rules.Visible}
	if at := r.IR.SSA.Prog.Fset.Position(instr.Pos()); at.IsValid() {
		p.At = fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
	}
	switch cause {
	case summary.Unknown:
		p.Level = rules.Dynamic
	case summary.Runtime:
		p.Level = rules.All
	}
	return p
}

// through returns a callee's panic as its caller sees it.
func through(name string, p summary.Panic) summary.Panic {
	p.Calls, p.Asserts = nil, nil
	if p.Depth = min(p.Depth+1, VisibleDepth+1); p.Depth > VisibleDepth {
		p.Level = max(p.Level, rules.Dynamic)
	}
	p.Chain = append([]string{name}, p.Chain...)
	if len(p.Chain) > maxChain {
		p.Chain = slices.Concat(p.Chain[:maxChain-2], []string{"..."}, p.Chain[len(p.Chain)-1:])
	}
	return p
}

// Panicking returns the branches on which a call unwinds, each with a clone of s. A rule outranks the callee's
// summary, and a release, a retain or a C function is taken not to panic unless a rule says so.
func (r *Rater) Panicking(s *state.State, c *state.Call, sum *summary.Function) []state.Branch {
	rule := c.Callee.Rule()
	one := func(cause summary.Panic) []state.Branch {
		if cause.Level > r.Level {
			return nil
		}
		return r.Unwinding(s.Clone(), c, summary.Panics, cause)
	}
	switch {
	case c.Callee == nil:
		if cause, ok := r.CanPanic(s, c.Instr, c.Value, 0); ok {
			return one(cause)
		}
		return nil
	case rule.Panics == rules.PanicsMaybe, rule.Panics == rules.PanicsOnVariable && !constantArguments(s, c):
		return one(r.Cause(c.Instr, summary.Contract))
	case rule.Panics != rules.PanicsUnstated, c.Callee.Has(rules.Release), c.Callee.Has(rules.Retain), c.Callee.CName != "":
		return nil
	case c.Callee.Abstract:
		cause := r.Cause(c.Instr, summary.Unknown)
		if r.expectsPanics(s, c) {
			cause.Level = rules.Visible
		}
		return one(cause)
	case r.Level == rules.All && !r.Model.PanicsKnown(c.Callee):
		cause := r.Cause(c.Instr, summary.Unknown)
		cause.Level = rules.All
		return one(cause)
	}
	if !r.Goal.Everything {
		r.Assume(s, sum.Assumed&assumption.CheckHolds)
	}
	var branches []state.Branch
	for _, exit := range sum.Exits {
		if exit.Panic == nil {
			continue
		}
		cause, ok := r.inherited(s, c, *exit.Panic, 0)
		if !ok || cause.Level > r.Level {
			continue
		}
		if r.isSettledByConstants(c, exit) {
			r.Assume(s, assumption.CheckHolds)
			continue
		}
		if b := r.Unwinding(s.Clone(), c, exit.Way, cause)[0]; r.Exits.Guard(b, c, exit.Guard) {
			b.S.FailedTest = b.S.FailedTest || exit.FailsTest
			branches = append(branches, b)
		}
	}
	return branches
}

// expectsPanics reports whether the function has deferred a recover and calls
// a method of one of its parameters: its author counts on that to panic.
func (r *Rater) expectsPanics(s *state.State, c *state.Call) bool {
	recv := c.Args[0].Unbox()
	isParameter := recv.Place != nil && recv.Place.Root == summary.Param
	if !r.Goal.IsOwed() || !isParameter || r.IR.IsStandard(c.Callee.Obj.Pkg()) {
		return false
	}
	return slices.ContainsFunc(s.Frames[0].Defers, func(d *state.Call) bool { return d.Recovers && !d.Panics })
}

// constantArguments reports whether a call such as regexp.MustCompile("a+") is given only constants, and so
// panics always or never. If the last argument is an error, as for template.Must, only that counts, and must be nil.
func constantArguments(s *state.State, c *state.Call) bool {
	if n := len(c.Args); n > 0 && c.Source(n-1) != nil && ir.IsError(c.Source(n-1).Type()) {
		return s.RangeOf(c.Args[n-1]).IsZero()
	}
	return !slices.ContainsFunc(c.Args, func(t *term.Term) bool { return t.Unbox().Kind != term.Constant })
}

// inherited returns a callee's panic as the caller sees it, if the arguments allow it.
func (r *Rater) inherited(s *state.State, c *state.Call, p summary.Panic, nesting int) (summary.Panic, bool) {
	cause := through(c.Name(), p)
	// Private state is trusted, unless the callee itself panics on it in so many words and is of this package.
	isInPlainSight := c.Callee.Fn != nil && p.Depth == 0 && p.Cause != summary.Assertion
	if p.Trigger == summary.State && !isInPlainSight {
		r.trust(s, &cause)
	}
	switch {
	case p.Calls != nil:
		fn := r.Heap.Resolve(s, c, *p.Calls)
		if fn == nil {
			return cause, false
		}
		inner, ok := r.CanPanic(s, c.Instr, fn, nesting+1)
		cause.Level, cause.Calls = max(cause.Level, inner.Level), inner.Calls
		if inner.Calls != nil {
			// Whoever passes a function on can see that it may be called, however far down.
			cause.Level, cause.Depth = max(p.Level, inner.Level), 1
		}
		if inner.Cause != summary.Callback {
			cause.Cause, cause.At, cause.Chain = inner.Cause, inner.At, append(cause.Chain, inner.Chain...)
		}
		return cause, ok
	case p.Asserts != nil:
		x := r.Heap.Resolve(s, c, *p.Asserts)
		if x == nil {
			break
		}
		isTypeKnown := x.Kind == term.Box || x.TypeName != ""
		if isTypeKnown || p.Cause == summary.Explicit && isNarrowed(c, *p.Asserts) {
			return cause, false
		}
		cause.Asserts = term.InputPlace(x)
		if r.isFromContainer(x) {
			r.trust(s, &cause)
		}
	}
	return cause, true
}

// isNarrowed reports whether an argument has a narrower interface type than its
// parameter, which the callee's type switch may be expected to list.
func isNarrowed(c *state.Call, place summary.Place) bool {
	_, converted := c.Source(place.Index).(*ssa.ChangeInterface)
	return converted && place.Root == summary.Param
}

// CanPanic reports whether calling the function value fn can panic, and why. Of a closure's panics it gives the most visible.
// The nesting counts the function values through which fn is called, and is 0 for a call in the code.
func (r *Rater) CanPanic(s *state.State, at ssa.Instruction, fn *term.Term, nesting int) (summary.Panic, bool) {
	fn = fn.Unbox()
	switch {
	case fn.Kind == term.Constant, fn == s.Ob.Handle && r.Goal.IsOwed(), fn.Kind == term.Wrap, nesting > maxNesting,
		fn.Type != nil && ir.IsNamed(fn.Type, "context", "Cancel"):
		return summary.Panic{}, false
	case fn.Kind == term.Closure:
		c := &state.Call{Instr: at}
		r.Heap.Bind(c, fn)
		if c.Callee.Abstract {
			break
		}
		var best summary.Panic
		for _, exit := range r.Model.SummaryOf(c.Callee).Exits {
			if exit.Way != summary.Panics {
				continue
			}
			cause, ok := r.inherited(s, c, *exit.Panic, nesting)
			if ok && (best.Level == rules.None || cause.Level < best.Level) {
				best = cause
			}
		}
		return best, best.Level != rules.None
	case r.isSupplied(fn):
		cause := r.Cause(at, summary.Callback)
		cause.Calls = term.InputPlace(fn)
		return cause, true
	}
	return r.Cause(at, summary.Unknown), true
}

// isSupplied reports whether a function value comes from a caller: a parameter,
// an exported field, or an element of one.
func (r *Rater) isSupplied(fn *term.Term) bool {
	for t := fn; t.IsPath(); t = t.Base.Unbox() {
		if t.Kind == term.Field {
			// A function's callers answer only for what they can reach.
			if !token.IsExported(t.Step.Name) {
				return false
			}
			return r.Goal.IsOwed() || fn.Rooted() && !r.IR.IsOfPrivateType(t.Step.Var())
		}
	}
	if !fn.Rooted() {
		return false
	}
	root := fn.Root.Place
	if root.Root == summary.Free {
		// A literal's summary leaves it to the function around it to say what the variable holds.
		return !r.Goal.IsOwed() || r.IR.Family(r.Fn).IsParameter(r.Fn.FreeVars[root.Index])
	}
	return root.Root == summary.Param
}

// trust takes a panic to guard an invariant, so that it does not count at the default level.
func (r *Rater) trust(s *state.State, cause *summary.Panic) {
	if cause.Level == rules.Visible && r.Level == rules.Visible {
		r.Assume(s, assumption.CheckHolds)
	}
	cause.Level = max(cause.Level, rules.Dynamic)
}
