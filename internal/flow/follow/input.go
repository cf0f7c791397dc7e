package follow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// An Input follows a value that the caller has, and counts one kind of release of it.
// The count starts at 1, so an outcome with 0 has released it. Nothing is a fault here.
type Input struct {
	interp.Defaults
	*interp.Machine
	place summary.Place
	inputSigns
}

// inputSigns are what some path has shown of an input.
type inputSigns struct {
	Assumed       assumption.Set
	ReleasesFirst bool // it was released before any acquire
	Asserts       bool // it was converted to a type with a release
}

// FollowInput runs fn for the value at a place, and counts the release that a key names.
// The guard of each outcome says what the deciders, which are parameters or their fields, were on its path.
func FollowInput(e *interp.Engine, fn *ssa.Function, place summary.Place, key summary.Release, deciders []summary.Cond) *Input {
	tracked := merge.NewTracking(e.Model, fn, true)
	for _, input := range deciders {
		tracked.AddGuard(fn, input)
	}
	start := func(tracked *merge.Tracking, _ *interp.Machine) *interp.Machine {
		in := &Input{Machine: e.NewMachine(fn, state.Goal{Release: key}, e.SummaryLevel(), tracked), place: place}
		in.Begin(in, fn.Blocks[0], 0)
		return in.Machine
	}
	return e.Refine(nil, tracked, interp.SummaryRounds, start).Client.(*Input)
}

// current returns what is at the input's place now.
func (in *Input) current(s *state.State) *term.Term {
	return in.Heap.Resolve(s, &state.Call{Args: in.Params, Free: in.Free}, in.place)
}

// Start gives the handle the one count that the caller has.
func (in *Input) Start(s *state.State) []*state.State {
	handle := in.current(s)
	s.Ob = state.Obligation{Handle: handle.Identity(), Name: handle.LastField(), Count: 1}
	// A caller asks only about a handle that it holds.
	s.Constrain(handle, summary.AtLeast(1))
	s.ConstrainReachable(handle)
	return []*state.State{s}
}

// Release takes a count if the release is the one that is followed, and may be of the input.
func (in *Input) Release(s *state.State, release effects.Release) bool {
	if release.Match == memory.NotIt || !in.Counts(release.Key) {
		return false
	}
	ob := &s.Ob
	ob.Vague = ob.Vague || release.Guess != 0 || release.Match == memory.Perhaps
	in.Assumed |= release.Guess
	if release.Match == memory.Perhaps {
		in.Assumed |= assumption.SameHandle
	}
	in.ReleasesFirst = in.ReleasesFirst || !ob.Reacquired && len(s.Doubts) == 0
	ob.Count = max(ob.Count-1, -1)
	return true
}

// ReleaseAll takes what t holds to escape: a summary cannot say by which release it ends.
func (in *Input) ReleaseAll(s *state.State, _ *state.Call, t *term.Term, _ assumption.Set) {
	in.Effects.Escape(s, t, false)
}

// Retain adds a count, which a later release then undoes in place of the caller's.
func (in *Input) Retain(s *state.State, _ *state.Call, vague bool) {
	s.Ob.Vague, s.Ob.Reacquired = s.Ob.Vague || vague, true
	s.Ob.AddCount()
}

// HandOver leaves the count alone. It is for the caller to say whose count goes with the handle.
func (in *Input) HandOver(s *state.State, global bool) { s.Ob.MarkEscaped(global) }

// Asserted notes that the input is converted, as in r.(io.Closer): whether it is released depends on its type.
func (in *Input) Asserted(s *state.State, t *term.Term) {
	in.Asserts = in.Asserts || t.Identity() == s.Ob.Handle
}

// Try runs a trial that leaves no signs.
func (in *Input) Try(trial func()) {
	signs := in.inputSigns
	trial()
	in.inputSigns = signs
}

// Finish records what a way out has done to the input.
func (in *Input) Finish(s *state.State, at ssa.Instruction, way summary.Way, results []*term.Term) {
	o := in.ExitOutcome(s, at, way, results)
	in.NoteHolders(s, o, results)
	o.Clears = in.current(s).Identity() != s.Ob.Handle
	o.Key += hash.Bit(o.Clears)
	in.Record(o)
}

// Matters reports whether callers gain by another run that settles the doubts of o.
func (in *Input) Matters(o *interp.Outcome) bool { return in.IsWorthSettling(o) }

// Assume counts the guesses that are made while the caller's count stands, less those that lead to a finding.
func (in *Input) Assume(s *state.State, guesses assumption.Set) {
	if s.Ob.Count > 0 {
		in.Assumed |= guesses &^ assumption.Suspecting
	}
}
