// Package rewrite proposes edits that make a release run on every way out.
//
// A proposal need not compile or remove the leak: its caller checks both. What
// the analysis cannot see is checked here: that the acquire succeeded, that
// nothing still needs the handle, and that no lock is held for longer.
package rewrite

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

// A Function is a top-level declaration, type-checked as the user wrote it.
type Function struct {
	Text  string // of the file
	File  *ast.File
	Decl  ast.Decl
	IsCgo bool

	Pkg      *types.Package
	Info     *types.Info
	Declared *types.Scope // of the package before any fix
	Rules    *rules.Set
	Standard func(*types.Package) bool
	// Summary returns that of a method or of another package's function, or nil.
	Summary func(*types.Func) *summary.Function
}

// A Proposal is one way to remove a leak.
type Proposal struct {
	For     flow.Obligation
	Message string
	Edits   []Edit // of the declaration's text
	Needs   Needs
	// Unsafe says that the code does not show that the function owns the handle.
	Unsafe bool
}

// Needs lists what edits require outside their function.
type Needs struct {
	Imports []string
	Stdlib  bool     // C's stdlib.h
	Stubs   []string // the declarations that cgo will make for C functions that were not called before
}

// And returns the needs of both.
func (n Needs) And(m Needs) Needs {
	union := func(a, b []string) []string { return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b)))) }
	return Needs{union(n.Imports, m.Imports), n.Stdlib || m.Stdlib, union(n.Stubs, m.Stubs)}
}

// Propose returns ways to remove the leak of a verdict, the most natural first.
func Propose(fn *Function, verdict flow.Verdict) []Proposal {
	s := newSite(fn, verdict)
	if s == nil {
		return nil
	}
	if edits := s.lateBinding(); edits != nil {
		return []Proposal{{For: verdict.Obligation, Message: "defer a closure, which sees the value that is filled in later", Edits: edits}}
	}
	if !s.findAnchor() || !s.chooseRelease() {
		return nil
	}
	s.addUnseenReleases()
	s.findHolders()
	if s.isLock() && len(s.releases) == 0 && (len(s.departures) > 0 || s.keptAtEnd) {
		return nil // nothing shows which of the returns are meant to hold it
	}
	strategies := []func() (string, []Edit){s.deferral, s.atExits, s.wrapping, s.guard}
	if len(s.departures) > 0 {
		strategies = []func() (string, []Edit){s.guard, s.atExits}
	}
	var proposals []Proposal
	for _, strategy := range strategies {
		if message, edits := strategy(); edits != nil {
			proposals = append(proposals, Proposal{verdict.Obligation, message, append(edits, s.naming...), s.needs, !s.isSafe()})
		}
	}
	return proposals
}
