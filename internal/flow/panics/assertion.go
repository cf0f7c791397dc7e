package panics

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// Assertion describes the panic of an unchecked assertion on x. It is trusted where the program has a way to know the type.
func (r *Rater) Assertion(s *state.State, instr *ssa.TypeAssert, x *term.Term) summary.Panic {
	cause := r.Cause(instr, summary.Assertion)
	cause.Asserts = term.InputPlace(x)
	switch {
	case r.isFromContainer(x), r.isFromAcquire(x), r.isLibraryIdiom(instr), r.wrapsHandle(s, x), isDiscriminated(instr):
		r.trust(s, &cause)
	}
	return cause
}

// wrapsHandle reports whether x is an interface value that a callee has made around the handle.
func (r *Rater) wrapsHandle(s *state.State, x *term.Term) bool {
	return r.Goal.IsOwed() && x.Kind == term.Wrap && s.Reaches(x)
}

// isFromContainer reports whether x was taken from a container that can hold
// only interface values, so that the program knows its type.
func (r *Rater) isFromContainer(x *term.Term) bool {
	for x.IsPath() && x.Root != nil {
		if v := x.Step.Var(); v != nil {
			return v.Pkg() != r.IR.SSA.Pkg && r.IR.IsStandard(v.Pkg())
		}
		x = x.Base
	}
	origin, ok := x.Origin.(*ssa.Call)
	return ok && r.Model.StaticCallee(&origin.Call).Rule().Container
}

// isFromAcquire reports whether an acquire yielded x, which then has the type that its arguments asked for.
func (r *Rater) isFromAcquire(x *term.Term) bool {
	origin, ok := x.Origin.(*ssa.Call)
	if x.FromAcquire || !ok {
		return x.FromAcquire
	}
	callee := r.Model.StaticCallee(&origin.Call)
	return callee != nil && callee.Has(rules.Acquire)
}

// isLibraryIdiom reports whether an assertion names a standard type for what the
// standard library gave, as in "l.Addr().(*net.TCPAddr)". Its documentation says when that holds.
func (r *Rater) isLibraryIdiom(instr *ssa.TypeAssert) bool {
	to, ok := types.Unalias(ir.Pointee(instr.AssertedType)).(*types.Named)
	if !ok || types.IsInterface(to) {
		return false
	}
	if pkg := to.Obj().Pkg(); pkg == r.IR.SSA.Pkg || !r.IR.IsStandard(pkg) {
		return false
	}
	switch x := instr.X.(type) {
	case *ssa.Call:
		c := r.Model.StaticCallee(&x.Call)
		return c != nil && c.Obj != nil && r.IR.IsStandard(c.Obj.Pkg())
	case *ssa.UnOp:
		global, ok := x.X.(*ssa.Global)
		return ok && r.IR.IsStandard(global.Pkg.Pkg)
	}
	return false
}

// isDiscriminated reports whether an assertion follows a test of what one of
// the value's own methods says, as in "switch v.Kind()" or "switch v.Header().Type".
func isDiscriminated(instr *ssa.TypeAssert) bool {
	for b := instr.Block().Idom(); b != nil; b = b.Idom() {
		branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
		if !ok {
			continue
		}
		if test, ok := branch.Cond.(*ssa.BinOp); ok && ir.IsConstant(test.Y) {
			if kind, ok := ir.WholeOf(test.X).(*ssa.Call); ok && kind.Call.IsInvoke() && ir.SameLoad(kind.Call.Value, instr.X) {
				return true
			}
		}
	}
	return false
}
