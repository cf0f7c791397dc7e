package model

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// Summaries is the only way to learn of another function of the package. Each call can start an analysis.
type Summaries interface {
	// Local returns what is known of fn. In a cycle of calls that is not yet final.
	Local(fn *ssa.Function) *Local
	// Acquires returns the obligations that fn passes to its callers.
	Acquires(fn *ssa.Function) []summary.Acquire
}

// A Local is what is known so far of a function whose body is at hand.
type Local struct {
	Summary *summary.Function // less its acquires
	Locks   map[LockID]*LockUse
	Pending bool // it is being summarized
	Partial bool // its budget ran out, so its locks may not be all
}

// Imports says what is known of other packages.
type Imports struct {
	// Summary returns that of another package's function, or nil.
	Summary func(types.Object) *summary.Function
	// Package returns the fact of another package, or an empty one.
	Package func(*types.Package) *summary.Package
	// OtherRules reports whether a package was analysed under another rule file.
	OtherRules func(*types.Package) bool
}

// A Model says what the rules and the summaries make of the calls and types of one package.
type Model struct {
	IR        *ir.Program
	Rules     *rules.Set
	Summaries Summaries
	// Send and Receive are the operations on a semaphore channel.
	Send, Receive *Callee

	imports     Imports
	imported    map[*types.Func]*summary.Function
	byFunction  map[*ssa.Function]*Callee
	byObject    map[calleeKey]*Callee
	byCall      map[*ssa.CallCommon]*Callee
	releasable  map[types.Type]bool
	handleTypes map[types.Type]*rules.Pair
}

// New returns the model of a package.
func New(program *ir.Program, set *rules.Set, summaries Summaries, imports Imports) *Model {
	m := &Model{
		IR: program, Rules: set, Summaries: summaries, imports: imports, imported: map[*types.Func]*summary.Function{},
		byFunction: map[*ssa.Function]*Callee{}, byObject: map[calleeKey]*Callee{}, byCall: map[*ssa.CallCommon]*Callee{},
		releasable: map[types.Type]bool{}, handleTypes: map[types.Type]*rules.Pair{},
	}
	m.Send, m.Receive = m.channelCallee("chan.send"), m.channelCallee("chan.recv")
	return m
}
