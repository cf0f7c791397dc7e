package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// exits returns the ways in which a call can end, without its effects on handles.
func (r *run) exits(s *state, c *call) []branch {
	rule := c.callee.rule()
	if c.role == goroutine {
		return []branch{{s: s, results: r.unknownResults(c)}}
	}
	s.failedTest = s.failedTest || rule.FailsTest
	switch {
	case rule.Exits:
		return nil
	case rule.Goexits:
		return r.unwinding(s, c, summary.Goexits, r.cause(c.instr, summary.Contract))
	case rule.Panics == rules.PanicsAlways:
		return r.unwinding(s, c, summary.Panics, r.cause(c.instr, summary.Contract))
	}
	sum := r.pkg.summaryOf(c.callee)
	s.failedTest = s.failedTest || r.assertsOnStatus(s, c, sum)
	var branches []branch
	if r.canUnwind(s) {
		branches = r.panicking(s, c, sum)
	}
	return append(branches, r.returning(s, c, sum)...)
}

func (r *run) unwinding(s *state, c *call, way summary.Way, cause summary.Panic) []branch {
	if cause.Cause == summary.Contract && len(cause.Chain) == 0 {
		cause.Chain = []string{c.name()}
	}
	return []branch{{s: s, unwind: &unwind{at: c.instr, way: way, cause: cause}}}
}

// returning returns the branches on which a call returns. The cases of a
// summary are kept apart only if they say something of the arguments.
func (r *run) returning(s *state, c *call, sum *summary.Function) []branch {
	var cases []summary.Exit
	apart, doubts := false, len(s.doubts)
	for _, exit := range sum.Exits {
		if exit.Way == summary.Returns {
			cases = append(cases, exit)
			apart = apart || exit.Guard.OnInputs() || exit.FailsTest
		}
	}
	var together []summary.Guard
	switch {
	case len(sum.Exits) == 0:
		cases = []summary.Exit{{}}
	case !apart && len(cases) > 1:
		together = append(together, cases[0].Guard)
		for _, other := range cases[1:] {
			together = append(together, other.Guard)
			cases[0].Guard = cases[0].Guard.Join(other.Guard)
		}
		cases = cases[:1]
	}
	// The first case that fits goes last, so that it can take s itself.
	if i := slices.IndexFunc(cases, func(e summary.Exit) bool { return r.fits(branch{s: s}, c, e.Guard) }); i >= 0 {
		cases[i], cases[len(cases)-1] = cases[len(cases)-1], cases[i]
	}
	var branches []branch
	for i, exit := range cases {
		b := branch{s: s}
		if i < len(cases)-1 {
			b.s = s.clone()
		}
		b.results = r.results(b.s, c, sum)
		if !r.guard(b, c, exit.Guard) {
			continue
		}
		relate(b.results, c, together)
		b.s.failedTest = b.s.failedTest || exit.FailsTest
		if sum.Recovers && c.role == deferred && b.s.top().isPanicking() {
			b.s.top().recovered = true
		}
		branches = append(branches, b)
	}
	if i := errorIndex(c.signature()); i >= 0 && c.common != nil && (returnedAsFailure(c) || isDone(s, c)) {
		failing := slices.DeleteFunc(slices.Clone(branches), func(b branch) bool { return !b.s.assume(b.results[i], summary.NonZero()) })
		if slices.ContainsFunc(failing, func(b branch) bool { return len(b.s.doubts) == doubts }) {
			return failing
		}
	}
	return branches
}

// relate links the results of a call, so that testing one tells of the others.
// A rule that says when an acquire succeeds outranks the guards of a summary.
func relate(results []*term, c *call, guards []summary.Guard) {
	origin, ok := c.instr.(ssa.Value)
	if len(results) < 2 || !ok {
		return
	}
	for i := 0; c.callee != nil && i < len(c.callee.Ops); i++ {
		op := &c.callee.Ops[i]
		if op.Role != rules.Acquire || op.OK == nil || op.OK.Of.Root != rules.Result || op.Value.Root != rules.Result || len(op.OK.Of.Fields) > 0 {
			continue
		}
		ok, failed := outcomesOf(op.OK, results[op.OK.Of.Index])
		status := summary.Cond{Root: summary.Result, Index: op.OK.Of.Index, Range: ok}
		handle := summary.Cond{Root: summary.Result, Index: op.Value.Index, Range: summary.NonZero()}
		guards = []summary.Guard{{status, handle}, {{Root: summary.Result, Index: status.Index, Range: failed}}}
		if handle.Range = isFalse; isNilable(c.callee.sig.Results().At(handle.Index).Type()) {
			guards[1] = append(guards[1], handle)
		}
	}
	if len(guards) < 2 {
		return
	}
	call := &outcomes{slices.Clone(results), guards}
	for _, result := range results {
		if result.kind == symbol && result.origin == origin {
			result.call = call
		}
	}
}

// guarded returns the caller's value that a condition is about, or nil.
func (r *run) guarded(b branch, c *call, cond summary.Cond) (*term, ssa.Value) {
	switch {
	case cond.Root == summary.Recovered:
		return r.boolean(c.role == deferred && b.s.top().unwinding != nil && b.s.top().unwinding.way == summary.Panics), nil
	case cond.Root == summary.Result && cond.Index < len(b.results):
		return b.results[cond.Index], nil
	case cond.Root != summary.Param || cond.Index >= len(c.args):
		return nil, nil
	case cond.Len:
		return r.lengthOf(c.args[cond.Index]), c.source(cond.Index)
	}
	return c.args[cond.Index], c.source(cond.Index)
}

// guard assumes a guard of the callee, and reports whether the path can go on.
func (r *run) guard(b branch, c *call, guard summary.Guard) bool {
	doubts := len(b.s.doubts)
	for _, cond := range guard {
		t, v := r.guarded(b, c, cond)
		if t != nil && !r.require(b.s, t, cond.Range, v) && (cond.Root != summary.Result || len(b.s.doubts) == doubts) {
			return false
		}
	}
	return true
}

// fits reports whether a guard agrees with what is known.
func (r *run) fits(b branch, c *call, guard summary.Guard) bool {
	return !slices.ContainsFunc(guard, func(cond summary.Cond) bool {
		t, _ := r.guarded(b, c, cond)
		return t != nil && !b.s.admits(t, cond.Range)
	})
}

// isDone reports whether a call asks for the error of something, such as a
// context, after the path has received from a channel that it gave out.
func isDone(s *state, c *call) bool {
	return c.callee.rule().Failure && len(c.args) > 0 && !s.admits(signalled(c.args[0]), isFalse)
}

// signalled returns the term for whether the path has received from a channel that t gave out.
func signalled(t *term) *term {
	if t = t.unbox(); t.kind == constant {
		return t
	}
	return t.derive(hasType, signalStep, nil, 0)
}

var signalStep = &summary.Step{Name: "<-"}

// returnedAsFailure reports whether the error of a call is returned untested
// beside zero results, as in "return nil, wrap(err)", and so is not nil.
func returnedAsFailure(c *call) bool {
	instr, ok := c.instr.(*ssa.Call)
	if !ok || !isError(instr.Type()) || len(referrers(instr)) != 1 {
		return false
	}
	block := instr.Block()
	ret, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return)
	if !ok || len(ret.Results) == 0 || returned(ret, len(ret.Results)-1) != instr {
		return false
	}
	for i := range len(ret.Results) - 1 {
		if !isZeroConstant(returned(ret, i)) {
			return false
		}
	}
	// A function that ends with "return ctx.Err()", and has no other way to succeed, can succeed there.
	return len(ret.Results) > 1 || c.callee.rule().Failure && slices.ContainsFunc(returns(instr.Parent()), func(other *ssa.Return) bool {
		return isConstant(returned(other, 0)) || !block.Dominates(other.Block()) && other.Pos() > ret.Pos()
	})
}

// returned returns operand i of a return statement. In a function that defers,
// it is stored in a variable first.
func returned(ret *ssa.Return, i int) ssa.Value {
	v := ret.Results[i]
	for _, instr := range slices.Backward(ret.Block().Instrs) {
		load, isLoad := v.(*ssa.UnOp)
		if store, ok := instr.(*ssa.Store); ok && isLoad && store.Addr == load.X {
			v = store.Val
		}
	}
	return v
}

func isZeroConstant(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	if !ok || c.Value == nil {
		return ok
	}
	text := c.Value.ExactString()
	return text == "0" || text == "-1" || text == "false" || text == `""`
}
