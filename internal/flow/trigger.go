package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/cgo"
	"github.com/pairlint/pairlint/internal/summary"
)

// triggerOf says what decides a panic that starts at, or comes through, an instruction.
func (p *Package) triggerOf(at ssa.Instruction, cause summary.Panic) summary.Trigger {
	inputs := inputFinder{family: p.family(at.Parent()), seen: map[ssa.Value]bool{}}
	switch c, isCall := at.(ssa.CallInstruction); {
	case cause.Trigger == summary.State:
		return summary.State
	case isCall && cause.Trigger == summary.Input:
		// The callee checks its arguments, which here may be private state.
		if slices.ContainsFunc(c.Common().Args, inputs.dependsOn) || len(c.Common().Args) == 0 {
			return summary.Input
		}
		return summary.State
	}
	conditions := controlling(at.Block())
	switch {
	case len(conditions) == 0:
		return summary.Unconditional
	case slices.ContainsFunc(conditions, inputs.dependsOn):
		return summary.Input
	}
	return summary.State
}

// controlling returns the last conditions on the ways into a block.
func controlling(block *ssa.BasicBlock) []ssa.Value {
	var conditions []ssa.Value
	seen := map[*ssa.BasicBlock]bool{block: true}
	for todo := slices.Clone(block.Preds); len(todo) > 0; todo = todo[1:] {
		b := todo[0]
		if seen[b] {
			continue
		}
		seen[b] = true
		if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
			conditions = append(conditions, test.Cond)
		} else {
			todo = append(todo, b.Preds...)
		}
	}
	return conditions
}

type inputFinder struct {
	family *family
	seen   map[ssa.Value]bool
}

// dependsOn reports whether v is computed from something that a user of the package controls.
func (f inputFinder) dependsOn(v ssa.Value) bool {
	if v == nil || f.seen[v] {
		return false
	}
	f.seen[v] = true
	switch v := v.(type) {
	case *ssa.Parameter:
		return v.Parent().Signature.Recv() == nil || v != v.Parent().Params[0] || !isNilable(v.Type())
	case *ssa.FreeVar, *ssa.Alloc:
		return slices.ContainsFunc(f.family.stores[f.family.variable(v)], f.dependsOn)
	case *ssa.FieldAddr:
		return structField(v.X.Type(), v.Field).Exported() && !structField(v.X.Type(), v.Field).Embedded()
	case *ssa.Field:
		return structField(v.X.Type(), v.Field).Exported()
	case *ssa.Call:
		if callee := v.Call.StaticCallee(); errorIndex(v.Call.Signature()) >= 0 || callee != nil && isFromC(callee) {
			return true
		}
	}
	instr, ok := v.(ssa.Instruction)
	return ok && slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return f.dependsOn(*operand) })
}

// isFromC reports whether fn is a C function, or a literal, which is how cgo calls many.
func isFromC(fn *ssa.Function) bool { return fn.Parent() != nil || cgo.Name(fn.Name()) != "" }
