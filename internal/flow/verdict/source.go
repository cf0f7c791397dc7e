package verdict

import (
	"go/ast"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
)

// InSource returns the instruction that stands for instr in the function that the user
// wrote. cgo moves a call that passes pointers into a literal, which it calls on the spot.
func InSource(instr ssa.Instruction) ssa.Instruction {
	fn := instr.Parent()
	literal, ok := fn.Syntax().(*ast.FuncLit)
	if !ok || !cgo.IsWrapper(literal) {
		return instr
	}
	for _, block := range fn.Parent().Blocks {
		for _, outer := range block.Instrs {
			if call, ok := outer.(*ssa.Call); ok && call.Call.StaticCallee() == fn {
				return call
			}
		}
	}
	return instr
}
