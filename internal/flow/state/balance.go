package state

import (
	"github.com/pairlint/pairlint/internal/flow/term"
)

const (
	// maxBalance bounds a count on either side, so that a loop which only acquires comes to
	// a state that it has seen. Three acquires and then two releases look balanced.
	maxBalance = 2
	// maxBalances bounds the handles with a balance, since each state copies them. Past
	// it the oldest is forgotten, and a release of that may be taken for one of the handle.
	maxBalances = 8
)

// A Balance counts the acquires less the releases of a handle other than the one
// that is followed. It tells that the last line here does not unlock a:
//
//	a.mu.Lock()
//	b.mu.Lock()
//	b.mu.Unlock()
type Balance struct {
	Handle *term.Term // its identity
	Named  *term.Term // as the first operation named it
	Name   string     // the field or global that it is in
	Pair   string     // the pair's name, or "" for an input, whose pair is not known
	Count  int
	opened bool // the first operation was an acquire
}

func (s *State) balance(handle *term.Term, pair string) *Balance {
	for i := range s.Balances {
		if b := &s.Balances[i]; b.Handle == handle.Identity() && b.Pair == pair {
			return b
		}
	}
	return nil
}

// Adjust adds to the balance of a handle: 1 for an acquire, -1 for a release.
func (s *State) Adjust(handle *term.Term, pair string, by int) {
	if b := s.balance(handle, pair); b != nil {
		b.Count = max(-maxBalance, min(maxBalance, b.Count+by))
		if b.opened && pair != "" {
			b.Count = max(b.Count, 0) // a release too many is no sign that the caller held it
		}
		return
	}
	if len(s.Balances) == maxBalances {
		s.Balances = s.Balances[1:]
	}
	s.Balances = append(s.Balances, Balance{handle.Identity(), handle, handle.LastField(), pair, by, by > 0})
}

// BalanceOf returns the balance of a handle, which is 0 if it has none.
func (s *State) BalanceOf(handle *term.Term, pair string) int {
	if b := s.balance(handle, pair); b != nil {
		return b.Count
	}
	return 0
}

// HasAcquired reports whether the first thing that the path did to a handle with a balance was to acquire it.
func (s *State) HasAcquired(handle *term.Term, pair string) bool {
	b := s.balance(handle, pair)
	return b != nil && b.opened
}

// Adjust is [State.Adjust] in a run for an acquire, and does nothing in any other.
func (r *Run) Adjust(s *State, handle *term.Term, pair string, by int) {
	if r.Goal.IsOwed() {
		s.Adjust(handle, pair, by)
	}
}

// IsOwnBalance reports whether v was itself locked or retained on this path.
func (r *Run) IsOwnBalance(s *State, v *term.Term) bool {
	return r.Goal.IsOwed() && s.BalanceOf(v, r.Goal.Pair.Name) > 0
}
