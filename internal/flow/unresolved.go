package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// applyUnresolved applies a call whose body is not known.
func (r *run) applyUnresolved(b branch, c *call) []branch {
	r.forget(b.s, c.args, nil)
	branches := []branch{b}
	if slices.ContainsFunc(c.args[bit(c.isMethod()):], b.s.reaches) {
		branches = r.splitByStatus(b, c)
	}
	for _, b := range branches {
		r.lendArguments(b, c)
	}
	return branches
}

// splitByStatus returns a branch on which a call that is lent the handle fails,
// and one on which it succeeds. It may take the handle only on success.
func (r *run) splitByStatus(b branch, c *call) []branch {
	status, failure, success := statusOf(b, c)
	if status == nil || !r.goal.isOwed() || b.s.ob.count == 0 || !b.s.admits(status, failure) || !b.s.admits(status, success) {
		return []branch{b}
	}
	failed := b.fork()
	failed.s.assume(status, failure)
	b.s.assume(status, success)
	return []branch{b, failed}
}

// statusOf returns the trailing error or bool of a call, or nil, and its values on failure and success.
func statusOf(b branch, c *call) (status *term, failure, success summary.Range) {
	n := len(b.results)
	switch {
	case n == 0 || c.common == nil:
	case isError(c.signature().Results().At(n - 1).Type()):
		return b.results[n-1], summary.NonZero(), isFalse
	case isBool(c.signature().Results().At(n - 1).Type()):
		return b.results[n-1], isFalse, summary.NonZero()
	}
	return nil, failure, success
}

// loanOf returns the loan that a call takes on one of its branches.
func loanOf(b branch, c *call) loan {
	status, _, success := statusOf(b, c)
	return loan{b.s.written(c.instr), status != nil && !b.s.admits(status, success)}
}

func (r *run) lendArguments(b branch, c *call) {
	l := loanOf(b, c)
	params := c.signature().Params()
	first := len(c.args) - params.Len()
	for i, arg := range c.args {
		switch {
		case c.borrowed(i):
			continue
		case i < first:
			if arg.unbox().kind != wrap || arg.unbox().isSealed() {
				continue
			}
		case r.pkg.onlyBorrows(params.At(i - first).Type()):
			continue
		default:
			if params.Len() == 1 && isInteger(params.At(0).Type()) && errorIndex(c.signature()) == 0 {
				arg.typ = nil // func(fd int) error: this number may well be a handle
			}
			r.lend(b.s, arg, l)
		}
		if !l.failed && !r.goal.isLock() && b.s.reaches(arg) {
			r.mayHold(b, c, arg)
		}
	}
}

// mayHold makes holders of those results of an unresolved call that could release what arg holds.
func (r *run) mayHold(b branch, c *call, arg *term) {
	for i, result := range b.results {
		if methods := r.pkg.releasingMethods(c.signature().Results().At(i).Type()); len(methods) > 0 && result.kind == symbol {
			b.results[i] = &term{kind: wrap, base: arg.unbox(), step: &summary.Step{Kind: summary.Wrap, Methods: methods}, shape: result.shape}
			b.s.ob.vague = true
			b.s.ob.unknown = "it may be inside the result of a call that cannot be resolved"
		}
	}
}
