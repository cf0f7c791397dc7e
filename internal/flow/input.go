package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// An InputRun follows a value that the caller has, and counts one kind of release of it.
type InputRun struct {
	Defaults
	*run
	place summary.Place
	inputSigns
}

// inputSigns are what some path has shown of an input.
type inputSigns struct {
	releasesFirst bool // it was released before any acquire
	asserts       bool // it was converted to a type with a release
}

// followInput runs fn for the value at a place, and counts the release that a key names.
func followInput(p *Package, fn *ssa.Function, place summary.Place, key string) *InputRun {
	last := p.refineFrom(nil, newTracking(p, fn, true), summaryRounds, func(tracked *tracking, _ *run) *run {
		in := &InputRun{run: p.newRun(fn, goal{release: key}, p.summaryLevel(), tracked), place: place}
		in.start(in, fn.Blocks[0], 0)
		return in.run
	})
	return last.client.(*InputRun)
}

// current returns what is at the input's place now.
func (in *InputRun) current(s *state) *term {
	return in.resolve(s, &call{args: in.params, free: in.free}, in.place)
}

// Start gives the handle the one count that the caller has.
func (in *InputRun) Start(s *state) []*state {
	handle := in.current(s)
	s.ob = obligation{handle: handle.identity(), name: handle.lastField(), count: 1}
	// A caller asks only about a handle that it holds.
	s.assume(handle, summary.AtLeast(1))
	s.assumeReachable(handle)
	return []*state{s}
}

// Release implements [keeper].
func (in *InputRun) Release(s *state, release release) bool {
	if release.match == other || !in.counts(release.key) {
		return false
	}
	ob := &s.ob
	ob.vague = ob.vague || release.vague || release.match == perhaps || release.call.role == goroutine
	in.releasesFirst = in.releasesFirst || !ob.reacquired && len(s.doubts) == 0
	ob.count = max(ob.count-1, -1)
	return true
}

// ReleaseAll takes what t holds to escape: a summary cannot say by which release it ends.
func (in *InputRun) ReleaseAll(s *state, _ *call, t *term) { in.escape(s, t, false) }

// Retain implements [keeper].
func (in *InputRun) Retain(s *state, _ *call, vague bool) {
	s.ob.vague, s.ob.reacquired = s.ob.vague || vague, true
	s.ob.addCount()
}

// HandOver leaves the count alone. It is for the caller to say whose count goes with the handle.
func (in *InputRun) HandOver(s *state, global bool) { s.ob.markEscaped(global) }

// Asserted implements [observer].
func (in *InputRun) Asserted(s *state, t *term) {
	in.asserts = in.asserts || t.identity() == s.ob.handle
}

// Try implements [keeper].
func (in *InputRun) Try(trial func()) {
	signs := in.inputSigns
	trial()
	in.inputSigns = signs
}

// Finish records what a way out has done to the input.
func (in *InputRun) Finish(s *state, at ssa.Instruction, way summary.Way, results []*term) {
	o := in.exitOutcome(s, at, way, results)
	in.noteHolders(s, o, results)
	o.clears = in.current(s).identity() != s.ob.handle
	o.key += bit(o.clears)
	in.record(o)
}

// Matters implements [client].
func (in *InputRun) Matters(o *outcome) bool { return in.isWorthSettling(o) }
