package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

// mayNotReturn reports whether instr visibly panics, or ends the goroutine or the
// process. A helper that does, such as mustClose, must run just where it did.
func (f *Function) mayNotReturn(instr ssa.Instruction, seen map[*ssa.Function]bool) bool {
	call, ok := instr.(ssa.CallInstruction)
	if !ok {
		_, panics := instr.(*ssa.Panic)
		return panics
	}
	fn := call.Common().StaticCallee()
	if fn == nil || seen[fn] {
		return false
	}
	seen[fn] = true
	if obj, ok := fn.Object().(*types.Func); ok && obj.Pkg() != f.Pkg {
		return f.importedMayNotReturn(obj.Origin())
	}
	if fn.Origin() != nil {
		fn = fn.Origin()
	}
	return slices.ContainsFunc(fn.Blocks, func(block *ssa.BasicBlock) bool {
		return slices.ContainsFunc(block.Instrs, func(instr ssa.Instruction) bool { return f.mayNotReturn(instr, seen) })
	})
}

func (f *Function) importedMayNotReturn(fn *types.Func) bool {
	if rule := f.Rules.Lookup(rules.Callee{Func: fn}).Func; rule != nil && (rule.Panics > rules.PanicsNever || rule.Exits || rule.Goexits) {
		return true
	}
	sum := f.Summary(fn)
	return sum != nil && !f.Standard(fn.Pkg()) && slices.ContainsFunc(sum.Exits, func(e summary.Exit) bool { return e.Way != summary.Returns })
}

// doesToReceiver reports whether the method of a call has, on some way out, a
// matching effect on its receiver or a part of it.
func (t tree) doesToReceiver(call *ast.CallExpr, matches func(part summary.Place, e summary.Effect) bool) bool {
	method, ok := t.callee(call).(*types.Func)
	if !ok {
		return false
	}
	sum := t.Summary(method.Origin())
	return sum != nil && slices.ContainsFunc(sum.Subjects, func(s summary.Subject) bool {
		return s.Place.Root == summary.Param && s.Place.Index == 0 &&
			slices.ContainsFunc(s.Cases, func(c summary.Case) bool { return matches(s.Place, c.Effect) })
	})
}
