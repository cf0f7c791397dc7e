package interp

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// Defaults has the methods of a [Client] that does nothing and lets every path go on. A client embeds it, and adds
// Finish and Matters, which have no answer that suits all.
type Defaults struct{}

// Assume ignores the guesses.
func (Defaults) Assume(*state.State, assumption.Set) {}

// Wrote ignores the store.
func (Defaults) Wrote(*state.State, *term.Term, *term.Term) {}

// Escaped does nothing.
func (Defaults) Escaped(*term.Term, bool) {}

// Unseen does nothing.
func (Defaults) Unseen(*term.Term) {}

// Lent does nothing.
func (Defaults) Lent(*term.Term) {}

// Accessed does nothing.
func (Defaults) Accessed(*state.State, ssa.Instruction, *term.Term) {}

// Asserted does nothing.
func (Defaults) Asserted(*state.State, *term.Term) {}

// MayDestroy does nothing.
func (Defaults) MayDestroy(*state.State, *state.Call, *term.Term) {}

// Released does nothing.
func (Defaults) Released(*state.State, *state.Call, *term.Term, summary.Release, assumption.Set) {}

// Retained does nothing.
func (Defaults) Retained(*state.State, *state.Call, *term.Term, summary.Release) {}

// Release says that no release concerns the handle.
func (Defaults) Release(*state.State, effects.Release) bool { return false }

// ReleaseAll leaves the count alone.
func (Defaults) ReleaseAll(*state.State, *state.Call, *term.Term, assumption.Set) {}

// Retain leaves the count alone.
func (Defaults) Retain(*state.State, *state.Call, bool) {}

// HandOver leaves the count alone.
func (Defaults) HandOver(*state.State, bool) {}

// Misuse records no outcome.
func (Defaults) Misuse(*state.State, *state.Call, string, verdict.Reason) {}

// Try runs the trial. A client that keeps notes outside the state must restore them itself.
func (Defaults) Try(trial func()) { trial() }

// Start begins with the state at the entry.
func (Defaults) Start(s *state.State) []*state.State { return []*state.State{s} }

// Earlier knows no earlier value.
func (Defaults) Earlier(*state.State, ssa.Value) *term.Term { return nil }

// Jumps lets the path into every block.
func (Defaults) Jumps(*state.State, *ssa.BasicBlock) bool { return true }

// Calls lets the path make every call.
func (Defaults) Calls(*state.State) bool { return true }

// Admit lets the path go on wherever paths meet.
func (Defaults) Admit(*state.State) bool { return true }

// Claims lets every literal run in place.
func (Defaults) Claims(*state.State, *state.Call) bool { return false }

// Intercept leaves every call to the machine.
func (Defaults) Intercept(*state.State, *state.Call) ([]state.Branch, bool) { return nil, true }

// Returned does nothing.
func (Defaults) Returned(state.Branch, *state.Call) {}

// Left lets the path go on after every literal.
func (Defaults) Left(*state.State, ssa.Instruction, *state.Frame, []*term.Term) bool { return true }

// Returning does nothing.
func (Defaults) Returning(*state.State, []*term.Term) {}
