package origin

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// tests are those that a function and its literals make of their values, on any path.
type tests struct {
	measured map[ir.Load]bool   // the containers whose length it takes, or that it compares
	tables   map[ir.Load]bool   // the maps of which it tests or fills an entry
	compared map[ir.Load]bounds // the sides on which it compares a number
	checked  map[ssa.Value]bool // what it gives to a call that answers with a bool or an error
}

func (x *Index) testsIn(fn *ssa.Function) *tests {
	t := x.tests[fn]
	if t == nil {
		t = &tests{map[ir.Load]bool{}, map[ir.Load]bool{}, map[ir.Load]bounds{}, map[ssa.Value]bool{}}
		for instr := range ir.Instructions(fn) {
			t.note(instr)
		}
		x.tests[fn] = t
	}
	return t
}

func (t *tests) note(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Call:
		args, isPredicate := instr.Call.Args, ir.IsBool(instr.Type())
		if len(args) > 0 && (isPredicate || ir.IsBuiltin(&instr.Call, "len")) {
			t.measured[ir.LoadOf(args[0])] = true
		}
		if isPredicate || ir.IsError(instr.Type()) {
			for _, arg := range args {
				t.checked[arg] = true
			}
		}
	case *ssa.BinOp:
		t.measured[ir.LoadOf(instr.X)] = true
		if ir.IsComparison(instr.Op) {
			t.noteComparison(instr.X, instr.Y)
			t.noteComparison(instr.Y, instr.X)
		}
	case *ssa.MapUpdate:
		t.tables[ir.LoadOf(instr.Map)] = true
	case *ssa.Lookup:
		if instr.CommaOk || slices.ContainsFunc(ir.Referrers(instr), isOperation) {
			t.tables[ir.LoadOf(instr.X)] = true
		}
	}
}

func (t *tests) noteComparison(number, limit ssa.Value) {
	side := above
	switch {
	case ir.BasicInfo(number.Type())&types.IsUnsigned != 0:
		side = both
	case isSmall(limit):
		side = below
	}
	t.compared[ir.LoadOf(ir.Bare(number))] |= side
}

func isOperation(instr ssa.Instruction) bool {
	_, is := instr.(*ssa.BinOp)
	return is
}
