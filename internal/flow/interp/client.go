package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Client asks the question that a run answers. The machine calls it for one state at a time.
//
// A run ends if the client keeps only a bounded amount in each state that is not in its key.
type Client interface {
	effects.Client
	// Start returns the states with which to begin, given the one at the entry.
	Start(s *state.State) []*state.State
	// Earlier returns the term of a value that no instruction of the run has set, or nil for an unknown one.
	Earlier(s *state.State, v ssa.Value) *term.Term
	// Jumps, Calls and Admit report whether the path goes on: into a block, to a call, and from a point where paths meet.
	Jumps(s *state.State, to *ssa.BasicBlock) bool
	Calls(s *state.State) bool
	Admit(s *state.State) bool
	// Accessed says that an instruction loads or stores through a pointer.
	Accessed(s *state.State, instr ssa.Instruction, address *term.Term)
	// Claims reports whether a call of a function literal must go to Intercept, and not be run in place.
	Claims(s *state.State, c *state.Call) bool
	// Intercept sees each call before it is applied. It returns branches of its own, and whether s goes on as well.
	Intercept(s *state.State, c *state.Call) (branches []state.Branch, goesOn bool)
	// Returned follows a call that has been applied, and returns.
	Returned(b state.Branch, c *state.Call)
	// Left follows the return from a literal that was run in place, and reports whether the path goes on.
	Left(s *state.State, at ssa.Instruction, done *state.Frame, results []*term.Term) bool
	// Returning comes before the function itself returns.
	Returning(s *state.State, results []*term.Term)
	// Finish ends a path that leaves the function. The client records its outcome, if it wants one.
	Finish(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term)
	// Matters reports whether it is worth another run to settle the doubts of an outcome.
	Matters(o *Outcome) bool
}
