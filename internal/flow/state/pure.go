package state

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// maxPureResults bounds the results that a state remembers beside the latest, since each store and
// call looks through them. An older call gives a new value when it is repeated, which only opens more paths.
const maxPureResults = 6

// A PureResult is the result of a call of a pure function, which gives it again
// while nothing changes what it reads:
//
//	if c.pinned() { p = allocHost() }
//	...
//	if c.pinned() { freeHost(p) }
type PureResult struct {
	Callee *model.Callee
	Args   []*term.Term
	reads  []string // the fields and globals on which it depends
	Result *term.Term
}

// PureResultOf returns the result of the last call of a pure function with the same arguments, or else remembers fresh as that.
func (s *State) PureResultOf(c *Call, sum *summary.Function, fresh *term.Term) *term.Term {
	for _, r := range s.PureResults {
		if r.Callee == c.Callee && slices.Equal(r.Args, c.Args) {
			return r.Result
		}
	}
	latest := s.PureResults[max(0, len(s.PureResults)-maxPureResults):]
	s.PureResults = append(slices.Clip(latest), PureResult{c.Callee, c.Args, sum.Reads, fresh})
	return fresh
}

// DropPureResults forgets the results that are stale.
func (s *State) DropPureResults(stale func(PureResult) bool) {
	if slices.ContainsFunc(s.PureResults, stale) {
		s.PureResults = slices.DeleteFunc(slices.Clone(s.PureResults), stale)
	}
}

// DropPureResultsAfterCall forgets the results that a call can change. A nil writes
// is that of a callee out of sight, which is taken to change only what it is given.
func (s *State) DropPureResultsAfterCall(args []*term.Term, writes *summary.Writes) {
	s.DropPureResults(func(r PureResult) bool {
		if len(r.reads) == 0 {
			return false
		}
		if writes != nil && slices.ContainsFunc(r.reads, writes.Has) {
			return true
		}
		// Names cannot tell if either body is out of sight. Then the arguments do.
		isUnseen := writes == nil || r.Callee.Fn == nil || r.readsForeign()
		return isUnseen && slices.ContainsFunc(args, r.canChangeThrough)
	})
}

func (r PureResult) readsForeign() bool { return slices.Contains(r.reads, summary.ForeignRead) }

// canChangeThrough reports whether a callee that is given t can change what r read:
// t leads to one of r's arguments, or is a part of one that it reads.
func (r PureResult) canChangeThrough(t *term.Term) bool {
	return slices.ContainsFunc(r.Args, func(own *term.Term) bool {
		if own.Unbox().DerivesFrom(t.Unbox()) {
			return true
		}
		return t.Unbox().DerivesFrom(own.Unbox()) && (slices.Contains(r.reads, t.LastField()) || r.readsForeign())
	})
}

// DropPureResultsAfterStore forgets the results that a store can change: those that
// read a field or global of its name, and those whose arguments lie under its address.
func (s *State) DropPureResultsAfterStore(address *term.Term) {
	address = address.Unbox()
	isUnder := func(t *term.Term) bool { return t.Unbox().DerivesFrom(address) }
	s.DropPureResults(func(r PureResult) bool {
		readsIt := slices.Contains(r.reads, address.Name()+address.LastGlobal())
		return readsIt || len(r.reads) > 0 && slices.ContainsFunc(r.Args, isUnder)
	})
}
