package state

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

const maxPureResults = 6

// An PureResult is the result of a call of a pure function, which gives it again
// while nothing changes what it reads:
//
//	if c.pinned() { p = allocHost() }
//	...
//	if c.pinned() { freeHost(p) }
type PureResult struct {
	Callee *model.Callee
	Args   []*term.Term
	reads  []string
	Result *term.Term
}

// PureResultOf returns the result of the last such call of a pure function, or else remembers fresh as that.
func (s *State) PureResultOf(c *Call, sum *summary.Function, fresh *term.Term) *term.Term {
	for _, a := range s.PureResults {
		if a.Callee == c.Callee && slices.Equal(a.Args, c.Args) {
			return a.Result
		}
	}
	s.PureResults = append(slices.Clip(s.PureResults[max(0, len(s.PureResults)-maxPureResults):]), PureResult{c.Callee, c.Args, sum.Reads, fresh})
	return fresh
}

func (s *State) DropPureResults(stale func(PureResult) bool) {
	if slices.ContainsFunc(s.PureResults, stale) {
		s.PureResults = slices.DeleteFunc(slices.Clone(s.PureResults), stale)
	}
}

// DropPureResultsAfterCall forgets the answers that a call can change. See [run.forget] for writes.
func (s *State) DropPureResultsAfterCall(args []*term.Term, writes *summary.Writes) {
	s.DropPureResults(func(a PureResult) bool {
		if writes != nil && slices.ContainsFunc(a.reads, writes.Has) {
			return true
		}
		unseen := len(a.reads) > 0 && (writes == nil || a.Callee.Fn == nil || slices.Contains(a.reads, summary.ForeignRead))
		return unseen && slices.ContainsFunc(a.Args, func(own *term.Term) bool {
			return slices.ContainsFunc(args, func(t *term.Term) bool {
				inside := t.Unbox().DerivesFrom(own.Unbox()) && (slices.Contains(a.reads, t.LastField()) || slices.Contains(a.reads, summary.ForeignRead))
				return inside || own.Unbox().DerivesFrom(t.Unbox())
			})
		})
	})
}

// DropPureResultsAfterStore forgets the answers that a store can change.
func (s *State) DropPureResultsAfterStore(address *term.Term) {
	address = address.Unbox()
	s.DropPureResults(func(a PureResult) bool {
		return slices.Contains(a.reads, address.Name()+address.LastGlobal()) ||
			len(a.reads) > 0 && slices.ContainsFunc(a.Args, func(t *term.Term) bool { return t.Unbox().DerivesFrom(address) })
	})
}
