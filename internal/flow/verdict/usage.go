package verdict

import (
	"go/ast"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Usage says what all the paths of a function do with one handle. A [Report]
// shows one path; a fix must be right on every one.
type Usage struct {
	// Releases may release the handle, and HandOvers give it to a new owner before the function returns.
	Releases, HandOvers []ssa.Instruction
	// Keeps are the returns after which it is meant to live on.
	Keeps []ssa.Instruction
	// Unwinds start the panics and Goexits that lose it.
	Unwinds []ssa.Instruction
	// Yields, if no rule names the acquire, says when that returns with a handle.
	Yields []summary.Yield
	// Unsure says that what the acquire yields need not be a handle of the caller's own.
	Unsure bool
}

// Handling says how a function treats a handle on all its paths. A [Report] shows
// one path, and its advice must not spoil the others.
type Handling struct {
	// Releases are the calls and defer statements that release it on some path.
	Releases []ssa.Instruction
	// Commits says that some path may use a release that commits.
	Commits bool
	// HandsOver says that it outlives the function on some path, as is meant.
	HandsOver bool
	// LeaksOnSuccess says that it is lost on a path that does not plainly fail.
	LeaksOnSuccess bool
	// InLoop says that the acquire can run again before the function returns.
	InLoop bool
}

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
