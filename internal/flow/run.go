package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// start queues the first states, at an instruction of a block.
func (r *run) start(client client, block *ssa.BasicBlock, next int) {
	r.client = client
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
	for _, start := range client.Start(s) {
		r.enqueue(start)
	}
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
	defer func() { r.pkg.steps += r.steps }()
	for doubts := 0; doubts < r.queueCount(); doubts++ {
		if doubts > 0 && !r.merged {
			return // every path was followed
		}
		if doubts > 1 && r.isRoundDue() {
			return
		}
		for s := r.dequeue(doubts); s != nil; s = r.dequeue(doubts) {
			if s.pending && !r.meet(s) {
				continue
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

// isRoundDue reports whether a doubtful fault has been found that another round will settle.
func (r *run) isRoundDue() bool {
	return r.goal.isOwed() && !r.last && slices.ContainsFunc(r.outcomes, func(o *outcome) bool {
		return len(o.doubts) > 0 && r.client.Matters(o) && !r.tracked.coversAll(o.doubts)
	})
}

// meet reports whether s goes on from a point where paths can meet.
func (r *run) meet(s *state) bool {
	s.pending, s.forked = false, false
	if r.goal.isOwed() && !r.goal.keyed && s.ob.handle != nil && !s.ob.follows() {
		return false // nothing more can go wrong
	}
	r.collect(s)
	return r.client.Admit(s) && r.admit(s)
}

// queueCount returns one more than the most doubts that a queued state has had.
func (r *run) queueCount() int { return len(r.queues) }

// dequeue returns the oldest state with that many doubts, or nil.
func (r *run) dequeue(doubts int) *state {
	queue := r.queues[doubts]
	if len(queue) == 0 {
		return nil
	}
	s := queue[0]
	queue[0], r.queues[doubts] = nil, queue[1:]
	return s
}

// merge queues s at a point where paths can meet.
func (r *run) merge(s *state) {
	s.pending = true
	r.enqueue(s)
}

// admit reports whether s differs in a way that matters from the states that were at its point before.
func (r *run) admit(s *state) bool {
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
	if r.tracked.seeded || r.tracked.sampled || r.goal.rough {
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
	if !r.goal.isOwed() {
		s.overrule(t, in) // a summary may keep the path, and must not say that "if err != nil { return err }" returns nil
	}
	return true
}

// isPinned reports whether t tests only a result of the tracked acquire. Every key says where those are.
func (t *term) isPinned() bool { return t.tested().pinned }

// A goal says what a run follows, as far as the parts below its client need to know.
// The zero goal follows an input of the function, for which nothing is reported.
type goal struct {
	// everything says that no handle is followed. Each input matters alike, so a
	// value that may be one of several is kept as their union.
	everything bool
	// release is the key of the release that counts for an input.
	release string

	// pair is that of a handle which the function acquires, and so owes.
	pair *rules.Pair
	// keyed says that the handle exists before its acquire, as a lock does, and name which field or global holds it.
	keyed bool
	name  string
	// wrapper is the callee that yields the handle inside a value with a release of its own, if one does.
	wrapper *callee
	// located says that the client ends the paths which have passed the acquire by.
	located bool
	// rough says that the run only has to show that no path has a fault, and so may drop what it knows.
	rough bool
	// apart keeps apart the paths that lose the handle at different places.
	apart bool
}

// isOwed reports whether the function acquires the handle, so that what becomes of it may be reported.
func (g *goal) isOwed() bool { return g.pair != nil }

// isLock reports whether the function acquires a lock. No value owns one.
func (g *goal) isLock() bool { return g.pair != nil && g.pair.Kind == rules.Lock }

// isSignal reports whether the handle counts work that is usually ended elsewhere,
// as a WaitGroup does. Callers are not told of it.
func (g *goal) isSignal() bool { return g.isLock() && g.pair.Owed == rules.IfPaired }

type run struct {
	fn      *ssa.Function
	goal    goal
	client  client
	pkg     *Package
	level   rules.Level
	tracked *tracking

	params    []*term
	free      []*term
	recovered *term
	constants map[int64]*term
	indices   map[int64]*term
	globals   map[string]*term

	queues   [][]*state
	seen     map[uint64]bool
	crowding map[uint64]int
	merged   bool
	epoch    uint32
	spent    int
	budget   int
	work     int
	steps    int
	last     bool
	over     bool

	outcomes  []*outcome
	byKey     map[uint64]*outcome
	again     bool
	nesting   int
	scratch   []uint64
	walking   []*term
	releasers map[*term]releaser
}

func (p *Package) newRun(fn *ssa.Function, goal goal, level rules.Level, tracked *tracking) *run {
	r := &run{
		fn: fn, goal: goal, pkg: p, tracked: tracked, level: level,
		constants: map[int64]*term{}, indices: map[int64]*term{}, globals: map[string]*term{},
		seen: map[uint64]bool{}, crowding: map[uint64]int{}, byKey: map[uint64]*outcome{},
	}
	r.budget = p.budgetFor(fn, goal)
	return r
}
