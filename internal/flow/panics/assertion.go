package panics

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// FromContainer reports whether x was taken from a container that can hold
// only interface values, so that the program knows its type.
func (r *Rater) FromContainer(x *term.Term) bool {
	for x.IsPath() && x.Root != nil {
		if v := x.Step.Var(); v != nil {
			return v.Pkg() != r.IR.SSA.Pkg && r.IR.IsStandard(v.Pkg())
		}
		x = x.Base
	}
	origin, ok := x.Origin.(*ssa.Call)
	return ok && r.Model.StaticCallee(&origin.Call).Rule().Container
}

func (r *Rater) FromAcquire(x *term.Term) bool {
	origin, ok := x.Origin.(*ssa.Call)
	return x.FromAcquire || ok && r.Model.StaticCallee(&origin.Call) != nil && r.Model.StaticCallee(&origin.Call).Has(rules.Acquire)
}

// IsLibraryIdiom reports whether an assertion names a standard type for what the
// standard library gave, as in "l.Addr().(*net.TCPAddr)". Its documentation says when that holds.
func (r *Rater) IsLibraryIdiom(instr *ssa.TypeAssert) bool {
	to, ok := types.Unalias(ir.Pointee(instr.AssertedType)).(*types.Named)
	if !ok || types.IsInterface(to) || to.Obj().Pkg() == r.IR.SSA.Pkg || !r.IR.IsStandard(to.Obj().Pkg()) {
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

// IsDiscriminated reports whether an assertion follows a test of what one of
// the value's own methods says, as in "switch v.Kind()" or "switch v.Header().Type".
func IsDiscriminated(instr *ssa.TypeAssert) bool {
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
