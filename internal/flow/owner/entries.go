package owner

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// LostEntries returns the statements with which a method deletes an entry of a map that owns its handles, or overwrites one that
// it has found, if the method never looks at an entry's value. Then it cannot have released that.
func LostEntries(fn *ssa.Function, field *types.Var) []ssa.Instruction {
	table, isMap := field.Type().Underlying().(*types.Map)
	if !isMap || slices.ContainsFunc(fn.Params, func(p *ssa.Parameter) bool { return isEntryOf(table, p.Type()) }) || len(fn.AnonFuncs) > 0 {
		return nil
	}
	var losses []ssa.Instruction
	var lookups []*ssa.Lookup
	for _, use := range usesOfField(fn, field) {
		switch use := use.(type) {
		case *ssa.Lookup:
			if !use.CommaOk || slices.ContainsFunc(ir.Referrers(use), readsValue) {
				return nil
			}
			lookups = append(lookups, use)
		case *ssa.MapUpdate:
			if slices.ContainsFunc(lookups, func(l *ssa.Lookup) bool { return l.Index == use.Key && isFoundAt(l, use.Block()) }) {
				losses = append(losses, use)
			}
		case *ssa.Call:
			if ir.IsBuiltin(&use.Call, "delete") {
				losses = append(losses, use)
			} else if !ir.IsBuiltin(&use.Call, "len") {
				return nil
			}
		default:
			return nil
		}
	}
	return losses
}

func isEntryOf(table *types.Map, t types.Type) bool {
	return types.Identical(t, table.Elem()) || ir.CanHold(table.Key(), false) && types.Identical(t, table.Key())
}

// CallsUser reports whether fn calls another function that selects a field.
func (o *Owners) CallsUser(fn *ssa.Function, field *types.Var) bool {
	return slices.ContainsFunc(o.IR.Selectors[field], func(user *ssa.Function) bool {
		return slices.ContainsFunc(o.IR.Callers[user], func(at ssa.CallInstruction) bool { return at.Parent() == fn })
	})
}

// usesOfField returns what fn does with the value of a field.
func usesOfField(fn *ssa.Function, field *types.Var) []ssa.Instruction {
	var uses []ssa.Instruction
	for _, b := range fn.DomPreorder() {
		for _, instr := range b.Instrs {
			if address, ok := instr.(*ssa.FieldAddr); ok && ir.SelectedField(address).Origin() == field {
				for _, use := range ir.Referrers(address) {
					if load, ok := use.(*ssa.UnOp); ok {
						uses = append(uses, ir.Referrers(load)...)
					} else {
						uses = append(uses, use)
					}
				}
			}
		}
	}
	return uses
}

func readsValue(use ssa.Instruction) bool {
	part, ok := use.(*ssa.Extract)
	return !ok || part.Index == 0 && len(ir.Referrers(part)) > 0
}

// isFoundAt reports whether a block runs only if a lookup has found its key.
func isFoundAt(lookup *ssa.Lookup, block *ssa.BasicBlock) bool {
	test, ok := lookup.Block().Instrs[len(lookup.Block().Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	isFound, ok := test.Cond.(*ssa.Extract)
	found := lookup.Block().Succs[0]
	return ok && isFound.Tuple == lookup && len(found.Preds) == 1 && found.Dominates(block)
}
