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
// Whether the paths that leaked can bear a release is a second question, which package doubt
// asks. A proposal with a doubt is unsafe.
//
// A proposal need not compile or remove the leak. Its caller checks both.
package rewrite

import (
	"cmp"

	"github.com/pairlint/pairlint/internal/fix/doubt"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/verdict"
)

// A Proposal is one way to remove a leak.
type Proposal struct {
	For     verdict.Obligation
	Message string
	Edits   []syntax.Edit
	Needs   site.Needs
	// Doubt, if not empty, says why the release may do harm.
	Doubt string

	strategy int
}

// strategies come in the order in which a person would think of them.
var strategies = []func(*site.Site) (string, []syntax.Edit){deferral, atExits, wrapping, guard}

// Compare orders the proposals for one function as they are to be tried.
func Compare(a, b Proposal) int {
	if a.strategy != b.strategy || a.strategy == 0 {
		return cmp.Compare(a.strategy, b.strategy)
	}
	// Of two releases that are put in front of one exit, that of the later acquire must get there first.
	return cmp.Compare(b.For.At.Pos(), a.For.At.Pos())
}

// Propose returns ways to remove the leak of a verdict.
func Propose(fn *site.Function, judged verdict.Verdict) []Proposal {
	s := site.New(fn, judged)
	if s == nil {
		return nil
	}
	if late := lateBinding(s); late != nil {
		return []Proposal{*late}
	}
	var proposals []Proposal
	for _, anchor := range s.Anchors() {
		s := *s
		if s.Anchor = anchor; s.IsNeededByEarlierDefer() || !chooseRelease(&s) {
			continue
		}
		s.FindExits()
		for i, strategy := range strategies {
			s.Defers = true
			if message, edits := strategy(&s); edits != nil {
				proposals = append(proposals, Proposal{judged.Obligation, message, append(edits, s.Naming...), s.Needs, doubt.Of(&s), i})
			}
		}
	}
	return proposals
}
