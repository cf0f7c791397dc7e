package effects

import (
	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// A Release is one that a call applies to some value.
type Release struct {
	Call  *state.Call
	Value *term.Term
	Key   summary.Release
	Op    *rules.Op      // nil unless a rule names it
	Match memory.Match   // whether the value is the handle
	Guess assumption.Set // if not empty, it may not happen, and is taken to for these reasons
}

// A Client keeps the count of the handle that a run follows.
type Client interface {
	state.Observer
	// Release applies a release, and reports whether it concerned the handle.
	Release(s *state.State, release Release) bool
	// ReleaseAll takes all that t holds to be released in some way that cannot be seen from here.
	ReleaseAll(s *state.State, c *state.Call, t *term.Term, guess assumption.Set)
	// Retain adds a count to the handle. If vague, that may not happen.
	Retain(s *state.State, c *state.Call, vague bool)
	// HandOver passes one count to something out of sight, which may be a global.
	HandOver(s *state.State, global bool)
	// Misuse says that a call releases or uses the handle wrongly.
	Misuse(s *state.State, c *state.Call, check string, reason verdict.Reason)
	// Try runs a trial on a copy of a state. The client applies releases to that as to any other,
	// and afterwards forgets what it has noted elsewhere.
	Try(trial func())
}
