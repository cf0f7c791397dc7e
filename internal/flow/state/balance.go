package state

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/term"
)

func (s *State) Adjust(handle *term.Term, pair string, by int) {
	for i := range s.Balances {
		if b := &s.Balances[i]; b.Handle == handle.Identity() && b.Pair == pair {
			if b.Count = max(-2, min(2, b.Count+by)); b.opened && pair != "" {
				b.Count = max(b.Count, 0) // a release too many is no sign that the caller held it
			}
			return
		}
	}
	const maxBalances = 8
	if len(s.Balances) == maxBalances {
		s.Balances = s.Balances[1:]
	}
	s.Balances = append(s.Balances, Balance{handle.Identity(), handle, handle.LastField(), pair, by, by > 0})
}

func (s *State) BalanceOf(handle *term.Term, pair string) int {
	for _, b := range s.Balances {
		if b.Handle == handle.Identity() && b.Pair == pair {
			return b.Count
		}
	}
	return 0
}

// HasAcquired reports whether the first that the path has done to a handle, which is not the tracked one, was to acquire it.
func (s *State) HasAcquired(handle *term.Term, pair string) bool {
	return slices.ContainsFunc(s.Balances, func(b Balance) bool { return b.Handle == handle.Identity() && b.Pair == pair && b.opened })
}
