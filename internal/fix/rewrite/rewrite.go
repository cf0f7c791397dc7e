// Package rewrite proposes edits that add a release to the paths that lack one.
//
// Every proposal keeps one rule: on a path that did not leak, the same calls run in the
// same order. Each of the four strategies says why it does:
//
//	deferral.go  a defer in place of releases that are the last thing to happen
//	exits.go     a release in front of each exit that is reached only with the handle
//	wrap.go      a function literal that ends where the release was
//	guard.go     a deferred release that a flag calls off
//
// Whether the paths that leaked can bear a release is a second question, which doubt.go
// asks. A proposal with a doubt is unsafe. Neither question trusts the analysis that found the
// leak to have seen every path or every holder: they go to packages paths and holding.
//
// A proposal need not compile or remove the leak. Its caller checks both.
package rewrite

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow"
)

// A Function is a top-level declaration, type-checked as the user wrote it.
type Function struct {
	*syntax.Tree
	syntax.Editor
	IsCgo    bool
	Declared *types.Scope // of the package before any fix
	Builds   Builds
	// Leaking has the opening parenthesis of each acquire that leaks.
	Leaking []token.Pos
}

// A Proposal is one way to remove a leak.
type Proposal struct {
	For     flow.Obligation
	Message string
	Edits   []syntax.Edit
	Needs   Needs
	// Doubt, if not empty, says why the release may do harm.
	Doubt string

	strategy int
}

// strategies come in the order in which a person would think of them.
var strategies = []func(*site) (string, []syntax.Edit){deferral, atExits, wrapping, guard}

// Compare orders the proposals for one function as they are to be tried.
func Compare(a, b Proposal) int {
	if a.strategy != b.strategy || a.strategy == 0 {
		return cmp.Compare(a.strategy, b.strategy)
	}
	// Of two releases that are put in front of one exit, that of the later acquire must get there first.
	return cmp.Compare(b.For.At.Pos(), a.For.At.Pos())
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

// Propose returns ways to remove the leak of a verdict.
func Propose(fn *Function, verdict flow.Verdict) []Proposal {
	s := newSite(fn, verdict)
	if s == nil {
		return nil
	}
	if late := lateBinding(s); late != nil {
		return []Proposal{*late}
	}
	var proposals []Proposal
	for _, anchor := range s.anchors() {
		s := *s
		if s.anchor = anchor; s.isNeededByEarlierDefer() || !s.chooseRelease() {
			continue
		}
		s.findExits()
		for i, strategy := range strategies {
			s.defers = true
			if message, edits := strategy(&s); edits != nil {
				proposals = append(proposals, Proposal{verdict.Obligation, message, append(edits, s.naming...), s.needs, doubtOf(&s), i})
			}
		}
	}
	return proposals
}
