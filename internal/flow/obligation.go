package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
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

// assumeReachable records that no pointer on the way to t is nil.
func (s *state) assumeReachable(t *term) {
	for ; t.isPath(); t = t.base {
		if t.kind == deref || t.kind == fieldAddr {
			s.assume(t.base, summary.AtLeast(1))
		}
	}
}

// counts reports whether key names a release of the handle.
func (r *run) counts(key string) bool {
	if r.goal.isOwed() {
		return r.pkg.isReleaseOf(r.goal.pair, key)
	}
	return key == r.goal.release
}

// addsTo reports whether an acquire or retain of pair adds to the handle's count.
func (r *run) addsTo(pair *rules.Pair) bool {
	if r.goal.isOwed() {
		return pair == r.goal.pair
	}
	return r.pkg.isReleaseOf(pair, r.goal.release)
}

// delegate notes that the path has set something going that may release the handle for it.
func (r *run) delegate(s *state) {
	s.ob.delegated = s.ob.handle != nil && r.goal.isOwed() && r.goal.pair.Owed == rules.IfPaired
}

func isWithin(fn, outer *ssa.Function) bool {
	for ; fn != nil; fn = fn.Parent() {
		if fn == outer {
			return true
		}
	}
	return false
}

// addCount adds one to the count, as far as that is followed.
func (o *obligation) addCount() {
	if o.count == maxCount {
		o.vague, o.unknown = true, "its count depends on a loop"
		return
	}
	o.count++
}

// markEscaped notes that something out of sight has the handle, and may release it at any time.
func (o *obligation) markEscaped(global bool) {
	o.vague, o.escaped, o.global = true, true, o.global || global
}
