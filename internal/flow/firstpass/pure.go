package firstpass

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxReads bounds the names that a pure function reads, each of which every store is checked against.
// One that reads more is not pure, so two calls of it may give different answers.
const maxReads = 4

// purityOf reports whether fn only computes a flag, number or string, and names what it reads.
func (p *Pass) purityOf(fn *ssa.Function) (pure bool, reads []string) {
	results := fn.Signature.Results()
	isScalar := results.Len() == 1 && ir.BasicInfo(results.At(0).Type())&types.IsConstType != 0
	if !isScalar || len(fn.FreeVars) > 0 {
		return false, nil
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			names, ok := p.readBy(instr)
			for _, name := range names {
				reads = ir.AppendNew(reads, name)
			}
			if !ok || len(reads) > maxReads {
				return false, nil
			}
		}
	}
	return true, reads
}

// readBy names the memory that an instruction reads, and reports whether it does nothing else.
func (p *Pass) readBy(instr ssa.Instruction) ([]string, bool) {
	switch instr := instr.(type) {
	case *ssa.BinOp, *ssa.Convert, *ssa.ChangeType, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr, *ssa.Slice,
		*ssa.Phi, *ssa.If, *ssa.Jump, *ssa.Return, *ssa.Extract, *ssa.TypeAssert, *ssa.Alloc:
		return nil, true
	case *ssa.Store:
		return nil, ir.IsAlloc(instr.Addr)
	case *ssa.UnOp:
		if instr.Op != token.MUL || ir.IsAlloc(instr.X) {
			return nil, instr.Op != token.ARROW
		}
		name, _ := ir.LocationName(instr.X)
		return []string{name}, true
	case *ssa.Call:
		if ir.IsBuiltin(&instr.Call, "len") {
			t := instr.Call.Args[0].Type()
			return nil, ir.BasicInfo(t) != 0 || ir.IsSlice(t)
		}
		if c := p.model.StaticCallee(&instr.Call); c != nil && c.Fn != nil {
			if c.Fn.Parent() != nil {
				return nil, false
			}
			callee := p.functions[c.Fn]
			return callee.Reads, callee.Pure
		}
		sum := p.imported(&instr.Call)
		if sum.Pure && len(sum.Reads) > 0 {
			return []string{summary.ForeignRead}, true
		}
		return sum.Reads, sum.Pure
	}
	return nil, false
}
