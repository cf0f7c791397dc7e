package ir

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// index notes the calls, stores and selections of fn and its literals. The unit
// is fn, or the function in which it runs in place.
func (p *Program) index(fn, unit *ssa.Function) {
	if fn == unit {
		p.Units = append(p.Units, fn)
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			p.noteSupply(instr)
			switch instr := instr.(type) {
			case ssa.CallInstruction:
				if callee := instr.Common().StaticCallee(); callee != nil {
					if callee.Origin() != nil && callee.Parent() == nil {
						callee = callee.Origin()
					}
					p.Callers[callee] = append(p.Callers[callee], instr)
				}
				p.noteAddresses(instr.Common().Args)
			case *ssa.Store:
				p.noteStore(instr)
			case *ssa.FieldAddr, *ssa.Field:
				p.noteSelector(SelectedField(instr), unit)
			}
		}
	}
	for _, literal := range fn.AnonFuncs {
		if p.Family(fn).RunsInPlace(literal) {
			p.index(literal, unit)
		} else {
			p.index(literal, literal)
		}
	}
}

func (p *Program) noteSelector(field *types.Var, unit *ssa.Function) {
	field = field.Origin()
	if field.Pkg() != p.SSA.Pkg || !IsWritten(unit) {
		return
	}
	if known := p.Selectors[field]; len(known) == 0 || known[len(known)-1] != unit {
		p.Selectors[field] = append(known, unit)
	}
}

// UnitOf returns fn, or the function in which it runs in place.
func (p *Program) UnitOf(fn *ssa.Function) *ssa.Function {
	for p.Family(fn).RunsInPlace(fn) {
		fn = fn.Parent()
	}
	return fn
}
