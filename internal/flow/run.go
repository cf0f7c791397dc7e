package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A question says what a run is to find out about a function. With neither a
// site nor a subject, it asks for the ways out and logs what is done to parameters.
type question struct {
	fn      *ssa.Function
	site    *site          // follow the handle that this acquires
	subject *summary.Place // follow the value that the caller has here
	release string         // count this release of the subject
	apart   bool           // keep apart the paths that lose the handle at different places
}

// A run explores the paths of one function once, with a fixed set of tracked values.
type run struct {
	question
	pkg     *Package
	level   rules.Level
	tracked *tracking
	log     *log    // nil if a handle is followed
	sketch  *sketch // nil if the run starts at the function's entry

	params    []*term
	free      []*term
	recovered *term
	constants map[int64]*term
	indices   map[int64]*term
	globals   map[string]*term

	queues   [][]*state // by the number of doubts
	seen     map[uint64]bool
	crowding map[uint64]int
	merged   bool // some state was dropped in favour of another
	epoch    uint32
	spent    int // steps, with those of the other rounds
	budget   int
	work     int // visits of terms, which count as fractions of a step
	steps    int
	last     bool // no round follows
	over     bool // a budget ran out
	cutShort bool // some path was not followed to its end after the release

	outcomes []*outcome
	byKey    map[uint64]*outcome
	seenOnSomePath
	again   bool // the tracking changed during the run
	nesting int  // of closures whose summaries are being applied
	scratch []uint64
	walking []*term
}

// seenOnSomePath holds what other paths tell of the function's intent.
type seenOnSomePath struct {
	evidence      *Evidence // nil unless the function is examined
	handling      Handling
	vouched       map[loan]bool // the calls after which the handle was released
	arrives       bool          // the acquire was reached
	releases      bool          // the handle was released or handed over
	owns          bool          // the function released it itself
	byGoroutine   bool          // a goroutine that the function starts released it
	makesUp       bool          // it was released after a callee that releases it only sometimes
	twinLoops     bool          // a later loop releases what a loop acquires
	loopReleases  bool          // it was released before its acquire ran again
	releasesFirst bool          // a subject was released before any acquire
	asserts       bool          // it was converted to a type with a release
}

func (p *Package) newRun(q question, tracked *tracking, log *log) *run {
	r := &run{
		question: q, pkg: p, tracked: tracked, log: log, level: p.levelFor(q),
		constants: map[int64]*term{}, indices: map[int64]*term{}, globals: map[string]*term{},
		seen: map[uint64]bool{}, crowding: map[uint64]int{}, byKey: map[uint64]*outcome{},
	}
	r.budget = p.budgetFor(q)
	r.vouched, r.evidence = map[loan]bool{}, p.newEvidence(q)
	return r
}

// start queues the first states, at an instruction of a block.
func (r *run) start(block *ssa.BasicBlock, next int) {
	s := &state{frames: []frame{{body: r.pkg.body(r.fn), block: block, next: next}}, searches: new(uint32)}
	input := func(v ssa.Value, root summary.Root, i int) *term {
		t := r.fresh(s, v)
		t.place = &summary.Place{Root: root, Index: i}
		s.top().set(v, t)
		return t
	}
	for i, v := range r.fn.Params {
		r.params = append(r.params, input(v, summary.Param, i))
	}
	for i, v := range r.fn.FreeVars {
		r.free = append(r.free, input(v, summary.Free, i))
	}
	if r.subject != nil {
		r.startSubject(s)
	}
	for _, start := range r.splitErrors(s) {
		r.enqueue(start)
	}
}

// splitErrors returns s once for each way in which the error parameters can be
// nil, so that a summary says what a function such as errors.Is makes of nil.
func (r *run) splitErrors(s *state) []*state {
	states := []*state{s}
	for _, i := range r.tracked.guards {
		if r.log == nil || !isError(r.fn.Params[i].Type()) {
			continue
		}
		for _, isNil := range states {
			notNil := isNil.clone()
			isNil.assume(r.params[i], isFalse)
			notNil.assume(r.params[i], summary.NonZero())
			states = append(states, notNil)
		}
	}
	return states
}

// fresh returns a new unknown value for v, which belongs to the top frame.
func (r *run) fresh(s *state, v ssa.Value) *term {
	t := newSymbol(s.top().body.info(v).id)
	t.origin = v
	return t
}

func (r *run) global(name string) *term {
	t := r.globals[name]
	if t == nil {
		t = newSymbol(hashString(name))
		t.place = &summary.Place{Root: summary.Global, Global: name}
		r.globals[name] = t
	}
	return t
}

func (r *run) enqueue(s *state) {
	for len(r.queues) <= len(s.doubts) {
		r.queues = append(r.queues, nil)
	}
	r.queues[len(s.doubts)] = append(r.queues[len(s.doubts)], s)
}

// drain runs the states breadth first, so that paths are short, and those with
// fewer doubts first, so that a doubtful state never displaces a sure one.
func (r *run) drain() {
	for doubts := 0; doubts < len(r.queues); doubts++ {
		if doubts > 0 && !r.merged {
			return // every path was followed
		}
		if doubts > 1 && r.site != nil && !r.last && slices.ContainsFunc(r.outcomes, func(o *outcome) bool { return o.matters(r) && !r.tracked.coversAll(o.doubts) }) {
			return // another round is due
		}
		for len(r.queues[doubts]) > 0 {
			s := r.queues[doubts][0]
			r.queues[doubts][0] = nil
			r.queues[doubts] = r.queues[doubts][1:]
			if s.pending {
				if s.pending = false; !r.admit(s) {
					continue
				}
			}
			for r.step(s) && !r.over {
				r.steps++
			}
			if r.steps++; r.over || r.steps > r.budget {
				r.over = true
				return
			}
		}
	}
}

// merge queues s at a point where paths can meet.
func (r *run) merge(s *state) {
	s.pending = true
	r.enqueue(s)
}

// admit reports whether s differs in a way that matters from the states that were at its point before.
func (r *run) admit(s *state) bool {
	if r.site != nil && !r.site.keyed && s.ob.handle != nil && !s.ob.follows() {
		return false // nothing more can go wrong
	}
	s.forked = false
	if r.collect(s); r.isPastRelease(s) {
		return false
	}
	r.lighten(s)
	s.collected = s.size()
	r.steps += s.collected / 8
	point := s.point() + r.routeKey(s)
	key := mix(point, r.key(s))
	if novel := r.novel(s, point); r.seen[key] {
		r.merged = r.merged || !novel
		return novel
	}
	r.seen[key] = true
	limit := statesPerPoint
	if r.tracked.seeded || r.tracked.sampled || r.sketch != nil {
		limit = fewerStates
	}
	if r.crowding[point]++; r.crowding[point] > limit {
		r.over = true
	}
	return true
}

// require makes s assume that t, the value of v, is in a range, and reports
// whether the path can go on. Past a contradiction it can, in doubt, unless v is tracked.
func (r *run) require(s *state, t *term, in summary.Range, v ssa.Value) bool {
	if s.assume(t, in) {
		return true
	}
	if v == nil || t.isPinned() || r.tracked.covers(v) {
		return false
	}
	s.doubts = append(s.doubts, v)
	if r.site == nil {
		s.overrule(t, in) // a summary may keep the path, and must not say that "if err != nil { return err }" returns nil
	}
	return true
}

// isPinned reports whether t tests only a result of the tracked acquire. Every key says where those are.
func (t *term) isPinned() bool { return t.tested().pinned }
