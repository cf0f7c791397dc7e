package flow

import (
	"fmt"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

const (
	// visibleDepth is how many calls down a panic is still visible.
	visibleDepth = 3
	maxChain     = 6
)

// cause describes a panic that starts at instr.
func (r *run) cause(instr ssa.Instruction, cause summary.Cause) summary.Panic {
	p := summary.Panic{Cause: cause, Level: rules.Visible}
	if at := r.pkg.ssa.Prog.Fset.Position(instr.Pos()); at.IsValid() {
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
	if p.Depth = min(p.Depth+1, visibleDepth+1); p.Depth > visibleDepth || p.Trigger == summary.State && (p.Depth > 1 || p.Cause == summary.Assertion) {
		p.Level = max(p.Level, rules.Dynamic)
	}
	p.Chain = append([]string{name}, p.Chain...)
	if len(p.Chain) > maxChain {
		p.Chain = slices.Concat(p.Chain[:maxChain-2], []string{"..."}, p.Chain[len(p.Chain)-1:])
	}
	return p
}

// panicking returns the branches on which a call unwinds.
func (r *run) panicking(s *state, c *call, sum *summary.Function) []branch {
	rule := c.callee.rule()
	one := func(cause summary.Panic) []branch {
		if cause.Level > r.level {
			return nil
		}
		return r.unwinding(s.clone(), c, summary.Panics, cause)
	}
	switch {
	case c.callee == nil:
		if cause, ok := r.canPanic(s, c.instr, c.value, 0); ok {
			return one(cause)
		}
		return nil
	case rule.Panics == rules.PanicsMaybe, rule.Panics == rules.PanicsOnVariable && !constantArguments(s, c):
		return one(r.cause(c.instr, summary.Contract))
	case rule.Panics != rules.PanicsUnstated, c.callee.has(rules.Release), c.callee.has(rules.Retain), c.callee.c != "":
		return nil
	case c.callee.abstract:
		cause := r.cause(c.instr, summary.Unknown)
		if r.expectsPanics(s, c) {
			cause.Level = rules.Visible
		}
		return one(cause)
	case r.level == rules.All && !r.pkg.panicsKnown(c.callee):
		cause := r.cause(c.instr, summary.Unknown)
		cause.Level = rules.All
		return one(cause)
	}
	var branches []branch
	for _, exit := range sum.Exits {
		if exit.Panic == nil {
			continue
		}
		cause, ok := r.inherited(s, c, *exit.Panic, 0)
		if !ok || cause.Level > r.level || r.isSettledByConstants(c, exit) {
			continue
		}
		if b := r.unwinding(s.clone(), c, exit.Way, cause)[0]; r.guard(b, c, exit.Guard) {
			b.s.failedTest = b.s.failedTest || exit.FailsTest
			branches = append(branches, b)
		}
	}
	return branches
}

// expectsPanics reports whether the function has deferred a recover and calls
// a method of one of its parameters: its author counts on that to panic.
func (r *run) expectsPanics(s *state, c *call) bool {
	recv := c.args[0].unbox()
	return r.goal.isOwed() && recv.place != nil && recv.place.Root == summary.Param && !r.pkg.isStandard(c.callee.obj.Pkg()) &&
		slices.ContainsFunc(s.frames[0].defers, func(d *call) bool { return d.recovers && !d.panics })
}

func constantArguments(s *state, c *call) bool {
	if n := len(c.args); n > 0 && c.source(n-1) != nil && isError(c.source(n-1).Type()) {
		return s.rangeOf(c.args[n-1]).IsZero()
	}
	return !slices.ContainsFunc(c.args, func(t *term) bool { return t.unbox().kind != constant })
}

// inherited returns a callee's panic as the caller sees it, if the arguments allow it.
func (r *run) inherited(s *state, c *call, p summary.Panic, nesting int) (summary.Panic, bool) {
	cause := through(c.name(), p)
	if p.Trigger == summary.State && c.callee.fn == nil {
		cause.Level = max(cause.Level, rules.Dynamic) // another package's invariant
	}
	switch {
	case p.Calls != nil:
		fn := r.resolve(s, c, *p.Calls)
		if fn == nil {
			return cause, false
		}
		inner, ok := r.canPanic(s, c.instr, fn, nesting+1)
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
		x := r.resolve(s, c, *p.Asserts)
		if x == nil {
			break
		}
		if x.kind == box || x.typeName != "" || p.Cause == summary.Explicit && isNarrowed(c, *p.Asserts) {
			return cause, false
		}
		cause.Asserts = inputPlace(x)
		if r.pkg.fromContainer(x) {
			cause.Level = max(cause.Level, rules.Dynamic)
		}
	}
	return cause, true
}

// isNarrowed reports whether an argument has a narrower interface type than its
// parameter, which the callee's type switch may be expected to list.
func isNarrowed(c *call, place summary.Place) bool {
	_, converted := c.source(place.Index).(*ssa.ChangeInterface)
	return converted && place.Root == summary.Param
}

// inputPlace names t if it is a parameter or captured variable, or an element of one.
func inputPlace(t *term) *summary.Place {
	place, ok := t.toPlace()
	if !ok || place.Root == summary.Global || place.Has(summary.Field) || place.Depth() > 2 {
		return nil
	}
	return &place
}

// canPanic reports whether calling the function value fn can panic, and why.
func (r *run) canPanic(s *state, at ssa.Instruction, fn *term, nesting int) (summary.Panic, bool) {
	fn = fn.unbox()
	switch {
	case fn.kind == constant, fn == s.ob.handle && r.goal.isOwed(), fn.kind == wrap, nesting > 3,
		fn.typ != nil && isNamed(fn.typ, "context", "Cancel"):
		return summary.Panic{}, false
	case fn.kind == closure:
		c := &call{instr: at}
		r.bind(c, fn)
		if c.callee.abstract {
			break
		}
		var best summary.Panic
		for _, exit := range r.pkg.summaryOf(c.callee).Exits {
			if exit.Way != summary.Panics {
				continue
			}
			if cause, ok := r.inherited(s, c, *exit.Panic, nesting); ok && (best.Level == rules.None || cause.Level < best.Level) {
				best = cause
			}
		}
		return best, best.Level != rules.None
	case r.isSupplied(fn):
		cause := r.cause(at, summary.Callback)
		cause.Calls = inputPlace(fn)
		return cause, true
	}
	return r.cause(at, summary.Unknown), true
}

// isSupplied reports whether a function value comes from a caller: a parameter,
// an exported field, or an element of one.
func (r *run) isSupplied(fn *term) bool {
	for t := fn; t.isPath(); t = t.base.unbox() {
		if t.kind == field {
			// A function's callers answer only for what they can reach.
			return token.IsExported(t.step.Name) && (r.goal.isOwed() || fn.rooted() && !r.pkg.isOfPrivateType(t.step.Var()))
		}
	}
	if !fn.rooted() {
		return false
	}
	root := fn.root.place
	return root.Root == summary.Param ||
		root.Root == summary.Free && (!r.goal.isOwed() || r.pkg.family(r.fn).isParameter(r.fn.FreeVars[root.Index]))
}

// isOfPrivateType reports whether a field is known to belong to an unexported type.
func (p *Package) isOfPrivateType(field *types.Var) bool {
	named, ok := types.Unalias(p.fieldOwners[field]).(*types.Named)
	return ok && !named.Obj().Exported()
}
