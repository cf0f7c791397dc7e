package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// index notes the calls, stores and selections of fn and its literals. The unit
// is fn, or the function in which it runs in place.
func (p *Package) index(fn, unit *ssa.Function) {
	if fn == unit {
		p.units = append(p.units, fn)
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case ssa.CallInstruction:
				if callee := instr.Common().StaticCallee(); callee != nil {
					if callee.Origin() != nil && callee.Parent() == nil {
						callee = callee.Origin()
					}
					p.callers[callee] = append(p.callers[callee], instr)
				}
			case *ssa.Store:
				if name, ok := locationName(instr.Addr); ok && isBuffered(instr.Val) {
					p.buffered[name] = true
				}
				if _, ok := instr.Addr.(*ssa.Global); ok && fn.Synthetic == "" {
					p.reassigned[instr.Addr] = true
				}
			case *ssa.FieldAddr:
				p.noteSelector(structField(instr.X.Type(), instr.Field), unit)
			case *ssa.Field:
				p.noteSelector(structField(instr.X.Type(), instr.Field), unit)
			}
		}
	}
	for _, literal := range fn.AnonFuncs {
		if p.family(fn).runsInPlace(literal) {
			p.index(literal, unit)
		} else {
			p.index(literal, literal)
		}
	}
}

func (p *Package) noteSelector(field *types.Var, unit *ssa.Function) {
	field = field.Origin()
	if known := p.selectors[field]; field.Pkg() == p.ssa.Pkg && unit.Synthetic == "" && (len(known) == 0 || known[len(known)-1] != unit) {
		p.selectors[field] = append(known, unit)
	}
}

// unitOf returns fn, or the function in which it runs in place.
func (p *Package) unitOf(fn *ssa.Function) *ssa.Function {
	for p.family(fn).runsInPlace(fn) {
		fn = fn.Parent()
	}
	return fn
}

// usersOf returns the units that can do something with a field of the package:
// those that select it, and the callers of those that give out its value. For
// anything else, such as a global, it returns them all.
func (p *Package) usersOf(field *types.Var) []*ssa.Function {
	if field == nil || field.Pkg() != p.ssa.Pkg {
		return slices.DeleteFunc(slices.Clone(p.units), func(fn *ssa.Function) bool { return fn.Synthetic != "" })
	}
	users := p.users[field]
	if users != nil {
		return users
	}
	seen := map[*ssa.Function]bool{}
	add := func(fn *ssa.Function) {
		if !seen[fn] && fn.Synthetic == "" {
			seen[fn], users = true, append(users, fn)
		}
	}
	for _, fn := range p.selectors[field] {
		add(fn)
	}
	for i := 0; i < len(users); i++ {
		if p.local(users[i]).summary.GivesOut(field) {
			for _, at := range p.callers[users[i]] {
				add(p.unitOf(at.Parent()))
			}
		}
	}
	p.users[field] = users
	return users
}
