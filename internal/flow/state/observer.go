package state

import (
	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// An Observer is told what a path does to values, whether or not one of them is the handle.
// The client of a run implements it.
type Observer interface {
	// Assume says that the path makes guesses.
	Assume(s *State, guesses assumption.Set)
	// Wrote follows a store to memory that other code can read.
	Wrote(s *State, address, value *term.Term)
	// Escaped says that t goes to something out of sight, which may be a global.
	Escaped(t *term.Term, global bool)
	// Unseen says that t is given to a callee whose summary is cut short.
	Unseen(t *term.Term)
	// Lent says that t is given to a call that cannot be resolved.
	Lent(t *term.Term)
	// Asserted says that t is converted to a type that has a release.
	Asserted(s *State, t *term.Term)
	// MayDestroy says that t is given to a C function that has no rule, and is named like a release.
	MayDestroy(s *State, c *Call, t *term.Term)
	// Released says that a call takes a count from t, by the release that key names. With a guess it only may.
	Released(s *State, c *Call, t *term.Term, key summary.Release, guess assumption.Set)
	// Retained says that a call adds a count to t, which the release that key names takes away.
	Retained(s *State, c *Call, t *term.Term, key summary.Release)
}

// Relevance says what can bear on the handle, and so must not be lost when states are merged or an element is chosen.
type Relevance interface {
	// BearsOn reports whether a call can do more than borrow the handle.
	BearsOn(s *State, c *Call) bool
	// MayRelease reports whether calling a closure could release it.
	MayRelease(s *State, closure *term.Term) bool
}
