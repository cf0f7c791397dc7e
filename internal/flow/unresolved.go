package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/summary"
)

// applyUnresolved applies a call whose body is not known.
func (r *run) applyUnresolved(b branch, c *call) []branch {
	branches := []branch{b}
	r.forget(b.s, c.args, nil)
	// It may take the handle only on success, so its two outcomes are lent apart.
	i := errorIndex(c.signature())
	if i >= 0 && r.site != nil && b.s.ob.count > 0 && slices.ContainsFunc(c.args[bit(c.isMethod()):], b.s.reaches) {
		if failed := b.fork(); failed.s.assume(b.results[i], summary.NonZero()) {
			r.lendArguments(failed, c, true)
			branches = append(branches, failed)
		}
		if !b.s.assume(b.results[i], isFalse) {
			return branches[1:]
		}
	}
	r.lendArguments(b, c, false)
	return branches
}

func (r *run) lendArguments(b branch, c *call, failed bool) {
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
			r.lend(b.s, arg, loan{b.s.written(c.instr), failed})
		}
		if !failed && !r.isLock() && b.s.reaches(arg) {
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
