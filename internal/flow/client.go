package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// An observer is told what a path does to values, whether or not one of them is the handle.
type observer interface {
	// Wrote follows a store to memory that other code can read.
	Wrote(s *state, address, value *term)
	// Inherits follows a call of a function that can assign those fields and globals.
	Inherits(writes *writeSet)
	// PassedOn says that code out of sight can assign what t points to.
	PassedOn(t *term)
	// Escaped says that t goes to something out of sight, which may be a global.
	Escaped(t *term, global bool)
	// Lent says that t is given to a call that cannot be resolved.
	Lent(t *term)
	// Accessed says that an instruction loads or stores through a pointer.
	Accessed(s *state, instr ssa.Instruction, address *term)
	// Asserted says that t is converted to a type that has a release.
	Asserted(s *state, t *term)
	// MayDestroy says that t is given to a C function that has no rule, and is named like a release.
	MayDestroy(s *state, c *call, t *term)
	// Released and Retained say that a call takes a count from t, or adds one, under the key of a release.
	Released(s *state, c *call, t *term, key string)
	Retained(s *state, c *call, t *term, key string)
}

// A release is one that a call applies to some value.
type release struct {
	call  *call
	value *term
	key   string
	op    *rules.Op // nil unless a rule names it
	match match     // whether the value is the handle
	vague bool      // it may not happen
}

// A keeper keeps the count of the handle that a run follows.
type keeper interface {
	observer
	// Release applies a release, and reports whether it concerned the handle.
	Release(s *state, release release) bool
	// ReleaseAll takes all that t holds to be released in some way that cannot be seen from here.
	ReleaseAll(s *state, c *call, t *term)
	// Retain adds a count to the handle. If vague, that may not happen.
	Retain(s *state, c *call, vague bool)
	// HandOver passes one count to something out of sight, which may be a global.
	HandOver(s *state, global bool)
	// Misuse says that a call releases or uses the handle wrongly.
	Misuse(s *state, c *call, check string, reason Reason)
	// Try runs a trial on a copy of a state. The keeper learns nothing from it.
	Try(trial func())
}

// A client asks the question that a run answers. The machine calls it for one state at a time.
//
// A run ends if the client keeps only a bounded amount in each state that is not in its key.
type client interface {
	keeper
	// Start returns the states with which to begin, given the one at the entry.
	Start(s *state) []*state
	// Earlier returns the term of a value that no instruction of the run has set, or nil for an unknown one.
	Earlier(s *state, v ssa.Value) *term
	// Jumps, Calls and Admit report whether the path goes on: into a block, to a call, and from a point where paths meet.
	Jumps(s *state, to *ssa.BasicBlock) bool
	Calls(s *state) bool
	Admit(s *state) bool
	// Claims reports whether a call of a function literal must go to Intercept, and not be run in place.
	Claims(s *state, c *call) bool
	// Intercept sees each call before it is applied. It returns branches of its own, and whether s goes on as well.
	Intercept(s *state, c *call) (branches []branch, goesOn bool)
	// Returned follows a call that has been applied, and returns.
	Returned(b branch, c *call)
	// Left follows the return from a literal that was run in place, and reports whether the path goes on.
	Left(s *state, at ssa.Instruction, done *frame, results []*term) bool
	// Returning comes before the function itself returns.
	Returning(s *state, results []*term)
	// Finish ends a path that leaves the function. The client records its outcome, if it wants one.
	Finish(s *state, at ssa.Instruction, way summary.Way, results []*term)
	// Matters reports whether it is worth another run to settle the doubts of an outcome.
	Matters(o *outcome) bool
}

// Defaults has the methods of a [client] that does nothing and lets every path go on. Clients embed it.
type Defaults struct{}

func (Defaults) Wrote(*state, *term, *term)                         {}
func (Defaults) Inherits(*writeSet)                                 {}
func (Defaults) PassedOn(*term)                                     {}
func (Defaults) Escaped(*term, bool)                                {}
func (Defaults) Lent(*term)                                         {}
func (Defaults) Accessed(*state, ssa.Instruction, *term)            {}
func (Defaults) Asserted(*state, *term)                             {}
func (Defaults) MayDestroy(*state, *call, *term)                    {}
func (Defaults) Released(*state, *call, *term, string)              {}
func (Defaults) Retained(*state, *call, *term, string)              {}
func (Defaults) Release(*state, release) bool                       { return false }
func (Defaults) ReleaseAll(*state, *call, *term)                    {}
func (Defaults) Retain(*state, *call, bool)                         {}
func (Defaults) HandOver(*state, bool)                              {}
func (Defaults) Misuse(*state, *call, string, Reason)               {}
func (Defaults) Try(trial func())                                   { trial() }
func (Defaults) Start(s *state) []*state                            { return []*state{s} }
func (Defaults) Earlier(*state, ssa.Value) *term                    { return nil }
func (Defaults) Jumps(*state, *ssa.BasicBlock) bool                 { return true }
func (Defaults) Calls(*state) bool                                  { return true }
func (Defaults) Admit(*state) bool                                  { return true }
func (Defaults) Claims(*state, *call) bool                          { return false }
func (Defaults) Intercept(*state, *call) ([]branch, bool)           { return nil, true }
func (Defaults) Returned(branch, *call)                             {}
func (Defaults) Left(*state, ssa.Instruction, *frame, []*term) bool { return true }
func (Defaults) Returning(*state, []*term)                          {}
