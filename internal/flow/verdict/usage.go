package verdict

import (
	"golang.org/x/tools/go/ssa"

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
