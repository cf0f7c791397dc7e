// Package finding defines what the analysis of a package reports.
package finding

import "go/token"

// The names of the checks.
const (
	Leak            = "leak"
	PanicLeak       = "panic-leak"
	DoubleRelease   = "double-release"
	UseAfterRelease = "use-after-release"
	WrongRelease    = "wrong-release"
	Directive       = "directive"
)

// A Finding is one fault. Its positions are in the source as the user wrote
// it, not in cgo's output.
type Finding struct {
	Check    string
	Pair     string // empty for a directive
	Pos, End token.Pos
	Func     string // the enclosing declaration, such as "(*T).Close"
	Subject  string // the handle and its acquire, with no line number: stable when code moves
	Message  string // stands alone; has no position or check name in front
	Path     []Step
}

// A Step is one place on the path of a finding.
type Step struct {
	Pos  token.Pos
	Text string
}

// An Undecided is an obligation that was neither shown released nor reported.
type Undecided struct {
	Pos    token.Pos // of the acquire
	Func   string
	Pair   string
	Reason string
}

// A Fault is a failure of pairlint itself, contained to one function.
type Fault struct {
	Pos     token.Pos
	Func    string
	Message string
}

// A Result is the outcome for one package.
type Result struct {
	Findings []Finding
	// Released and Reported hold the acquire of each obligation that ended so.
	Released, Reported []token.Pos
	Undecided          []Undecided
	Faults             []Fault
	// Steps is the number of instructions that were interpreted.
	Steps int
}
