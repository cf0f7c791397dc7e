package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// maxCount bounds the counts that are followed.
const maxCount = 16

// An obligation is the state of the one handle that a run follows. For a
// subject, the count starts at 1, the caller's.
type obligation struct {
	handle    *term           // nil before the acquire
	name      string          // the field or global that names a lock
	lock      lockID          // the same, as the package's record of locks names it
	field     *summary.Step   // that field
	companion *term           // what a function handle ends, as a cancel function does its context
	owner     *term           // what the release must name too
	at        ssa.Instruction // the acquire, as the function that owes the release sees it
	variant   int             // which case of the acquire was taken
	count     int

	failed     bool // the acquire did not succeed
	vague      bool // some step may have concerned another handle, so misuse is not reported
	byMethod   bool // a method of its own releases it
	loose      bool // whatever it is part of holds it too
	escaped    bool
	global     bool
	taken      bool // it was released by giving it to a new owner
	reacquired bool // the count has been 0, and the rest belongs to a later acquire; for a subject, it has been acquired
	dropped    bool // a callee that releases it on other paths did not
	found      bool // a call has yielded it out of a container
	delegated  bool // a goroutine was started, or a value sent, since the acquire
	unknown    string

	loans    []loan
	joined   []ssa.Instruction // later acquires that added to the count
	released ssa.Instruction
}

// A loan is a call that cannot be resolved and was given the handle.
type loan struct {
	call   ssa.Instruction
	failed bool // it returned an error, or false
}

func (o *obligation) follows() bool { return o.handle != nil && (o.count > 0 || !o.vague) }

func (o *obligation) hash() uint64 {
	if o.handle == nil {
		return 0
	}
	if !o.follows() {
		return 1 + bit(o.failed) + uint64(-o.count)<<1 + bit(o.escaped)<<4 + bit(o.global)<<5
	}
	h := uint64(o.variant)<<16 | uint64(o.count+maxCount)<<9 | bit(o.failed) | bit(o.vague)<<1 | bit(o.escaped)<<2 | bit(o.global)<<3 |
		bit(o.taken)<<4 | bit(o.reacquired)<<5 | bit(o.delegated)<<6 | bit(o.unknown != "")<<7 | 1<<8 | bit(o.dropped)<<15 | bit(o.found)<<32
	if o.at != nil {
		h = mix(h, uint64(o.at.Pos()))
	}
	if n := len(o.loans); n > 0 && o.count > 0 {
		h = mix(h, uint64(o.loans[n-1].call.Pos())<<1|bit(o.loans[n-1].failed))
	}
	if o.handle.depth <= maxDepth {
		h = mix(h, o.handle.shape)
	}
	return h
}

func (r *run) startSubject(s *state) {
	handle := r.resolve(s, &call{args: r.params, free: r.free}, *r.subject)
	s.ob = obligation{handle: handle.identity(), name: handle.lastField(), count: 1}
	// A caller asks only about a handle that it holds.
	s.assume(handle, summary.AtLeast(1))
	s.assumeReachable(handle)
}

// assumeReachable records that no pointer on the way to t is nil.
func (s *state) assumeReachable(t *term) {
	for ; t.isPath(); t = t.base {
		if t.kind == deref || t.kind == fieldAddr {
			s.assume(t.base, summary.AtLeast(1))
		}
	}
}

func (r *run) isLock() bool { return r.site != nil && r.site.pair.Kind == rules.Lock }

// counts reports whether key names a release of the handle.
func (r *run) counts(key string) bool {
	if r.site != nil {
		return r.pkg.isReleaseOf(r.site.pair, key)
	}
	return key == r.release
}

// addsTo reports whether an acquire or retain of pair adds to the handle's count.
func (r *run) addsTo(pair *rules.Pair) bool {
	if r.site != nil {
		return pair == r.site.pair
	}
	return r.pkg.isReleaseOf(pair, r.release)
}

// decrement releases the handle.
func (r *run) decrement(s *state, c *call, key string, vague bool) {
	ob := &s.ob
	at := s.written(c.instr)
	if vague = vague || c.role == goroutine; vague {
		r.giveUp()
	}
	ob.vague = ob.vague || vague
	r.evidence.released(ob, at, key)
	r.noteRelease(at, key)
	switch {
	case r.site == nil:
		r.releasesFirst = r.releasesFirst || !ob.reacquired && len(s.doubts) == 0
		ob.count = max(ob.count-1, -1)
		return
	case r.site.keyed && r.pkg.inTwinLoops(ob.at, at):
		r.twinLoops = true // one loop acquires and another releases, perhaps as often
	case r.site.borrows():
		r.misuse(s, c, finding.WrongRelease, Borrowed)
	case ob.failed && ob.count == 0 && !ob.reacquired:
		r.misuse(s, c, finding.WrongRelease, NotAcquired)
	case ob.count == 0 && r.site.countsFromZero() && !r.mayRepeat(c):
		r.misuse(s, c, finding.DoubleRelease, AlreadyReleased)
	}
	if ob.count == 0 {
		return
	}
	if ob.count--; r.site.pair.Shared {
		ob.count = 0
	}
	ob.released, ob.taken = at, key == summary.Take
	if pair := r.site.pair; ob.count == 0 && pair.Repeat && (pair.ByCall || pair.Uses != nil && len(pair.Uses) == 0) {
		ob.vague = true // nothing can misuse it
	}
	_, isGo := c.instr.(*ssa.Go)
	r.releases, r.owns = true, r.owns || !vague
	r.makesUp = r.makesUp || ob.dropped
	r.byGoroutine = r.byGoroutine || isGo || slices.ContainsFunc(s.frames, func(f frame) bool { return f.role == goroutine })
	for _, l := range ob.loans {
		r.vouched[l], r.vouched[loan{l.call, true}] = true, true
	}
	s.note(Event{Kind: Released, Instr: at, Name: c.name(), Taken: ob.taken})
}

// increment retains the handle, or locks it again.
func (r *run) increment(s *state, c *call, vague bool) {
	ob := &s.ob
	ob.vague = ob.vague || vague
	if r.site == nil {
		ob.reacquired = true
	} else {
		if ob.count == 0 {
			ob.reacquired = true
		} else if r.site.pair.Kind == rules.Resource {
			return
		}
		if at := s.written(c.instr); ob.count > 0 && (at == ob.at || slices.Contains(ob.joined, at)) && (r.isLock() || r.pkg.countedLoop(at) != nil) {
			ob.vague = true // how often the loop runs is not followed
			return
		}
		ob.joined = append(slices.Clip(ob.joined), s.written(c.instr))
		s.note(Event{Kind: Retained, Instr: s.written(c.instr), Name: c.name()})
	}
	if ob.count == maxCount {
		ob.vague, ob.unknown = true, "its count depends on a loop"
		return
	}
	ob.count++
}

// delegate notes that the path has set something going that may release the handle for it.
func (r *run) delegate(s *state) {
	s.ob.delegated = s.ob.handle != nil && r.site != nil && r.site.pair.Owed == rules.IfPaired
}

// isLeftUndone reports whether a goroutine that is there to give back a count or
// slot has ended without doing so. One that does it in a loop serves many.
func (r *run) isLeftUndone(s *state, literal *ssa.Function) bool {
	if !r.isSignal() || s.ob.count != 1 || len(s.ob.joined) > 0 || s.ob.vague || s.ob.delegated {
		return false
	}
	for _, use := range r.pkg.local(literal).locks {
		for at, key := range use.releases {
			if r.counts(key) && (at.Parent() != literal || r.pkg.loopAround(at, anyLoop) != nil) {
				return false
			}
		}
	}
	return true
}

// handOver passes one count to something out of sight.
func (r *run) handOver(s *state, global bool) {
	r.evidence.handedOver(s)
	r.giveUp()
	ob := &s.ob
	ob.vague, ob.escaped, ob.global = true, true, ob.global || global
	if r.site != nil && ob.count > 0 {
		ob.count--
		r.releases, r.handling.HandsOver = true, true
	}
}

// moveAcquire makes the call of a named literal the acquire, when the literal
// acquired the handle and returns with it.
func (r *run) moveAcquire(s *state, done frame, results []*term) {
	if s.ob.count == 0 || s.ob.at == nil || !isWithin(s.ob.at.Parent(), done.body.fn) {
		return
	}
	if !slices.ContainsFunc(results, s.reaches) && (!r.isLock() || r.releases) {
		return
	}
	if call, ok := done.caller.(*ssa.Call); ok && call.Pos() > done.body.fn.Syntax().End() {
		s.ob.at = call
	}
}

func isWithin(fn, outer *ssa.Function) bool {
	for ; fn != nil; fn = fn.Parent() {
		if fn == outer {
			return true
		}
	}
	return false
}
