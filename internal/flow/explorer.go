package flow

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A question names an acquire to follow.
type question struct {
	fn    *ssa.Function
	site  *site
	apart bool // keep apart the paths that lose the handle at different places
}

// findings are what the runs for one acquire have found.
type findings struct {
	question
	signs
	goal     goal
	outcomes []*outcome
	over     bool // a budget ran out, so there may be other outcomes
	cutShort bool // some path was not followed to its end after the release
	seeded   bool // the guards of the outcomes tell of the results and parameters
}

// An Explorer follows the acquires of one package.
type Explorer struct {
	pkg      *Package
	levelAt  func(token.Pos) rules.Level
	examines bool // its findings have evidence for a fix
	spent    map[account]int
}

// An account counts the steps of the runs from the entry of a function and its literals.
// Listing exits has one of its own, so that no verdict depends on it.
type account struct {
	family *family
	apart  bool
}

// newExplorer returns one that runs at the panic level of each acquire's position.
func newExplorer(p *Package, levelAt func(token.Pos) rules.Level, examines bool) *Explorer {
	return &Explorer{p, levelAt, examines, map[account]int{}}
}

// explore answers q, by the cheapest run that can.
func (x *Explorer) explore(q question) *findings {
	f := x.trySketch(q)
	if f == nil && x.spent[account{x.pkg.family(q.fn), q.apart}] > stepsPerFunction {
		return &findings{question: q, goal: goalOf(q), over: true}
	}
	if f == nil {
		f = x.fromEntry(q)
	}
	return &findings{q, f.signs, f.goal, f.outcomes, f.over, f.cutShort, f.tracked.seeded}
}

func (x *Explorer) fromEntry(q question) *Follower {
	x.pkg.locate(q.site, q.fn)
	f := x.refined(q, newTracking(x.pkg, q.fn, false), nil)
	switch {
	case f.over:
		// There are too many paths, so it looks for faults on some of them.
		tracked := newTracking(x.pkg, q.fn, false)
		tracked.sampled = true
		f = x.refined(q, tracked, f)
		f.over = true
	case slices.ContainsFunc(f.outcomes, f.needsGuard):
		f = x.refined(q, newTracking(x.pkg, q.fn, true), nil)
	}
	return f
}

// refined runs until no doubt is left to settle. Each round keeps the paths that f, or the round before, was sure of.
func (x *Explorer) refined(q question, tracked *tracking, f *Follower) *Follower {
	last := x.pkg.refineFrom(nil, tracked, maxRounds, func(tracked *tracking, _ *run) *run {
		earlier := f
		f = x.newFollower(q, tracked, nil)
		f.start(f, q.fn.Blocks[0], 0)
		if earlier != nil {
			f.inherit(earlier)
		}
		return f.run
	})
	x.spent[account{x.pkg.family(q.fn), q.apart}] += last.spent
	return f
}

func (x *Explorer) newFollower(q question, tracked *tracking, sketch *sketch) *Follower {
	goal, level := goalOf(q), x.levelAt(q.site.instr.Pos())
	if sketch != nil {
		goal.rough, goal.located = true, true
		if level == rules.Visible {
			level = rules.Dynamic // a full run may know what a call resolves to
		}
	}
	f := &Follower{run: x.pkg.newRun(q.fn, goal, level, tracked), site: q.site, sketch: sketch}
	f.vouched = map[loan]bool{}
	if x.examines {
		f.evidence = newEvidence(q.site)
	}
	return f
}

func goalOf(q question) goal {
	st := q.site
	g := goal{pair: st.pair, keyed: st.keyed, name: st.name, located: st.ahead != nil, apart: q.apart}
	if st.acquire != nil && st.acquire.Release != "" {
		g.wrapper = st.callee
	}
	return g
}

func (f *Follower) inherit(earlier *Follower) {
	f.signs = earlier.signs
	for _, o := range earlier.outcomes {
		if len(o.doubts) == 0 {
			f.record(o)
		}
	}
}

// needsGuard reports whether it matters with which arguments and results a path returns.
func (f *Follower) needsGuard(o *outcome) bool {
	if o.ob.count <= 0 || o.way != summary.Returns {
		return false
	}
	goesToCallers := len(o.holdings) > 0 || f.site.keyed
	dependsOnSuccess := f.site.presumed || f.site.pair.Owed == rules.OnSuccess || hasEffects(f.site.pair)
	return goesToCallers || dependsOnSuccess || f.evidence != nil
}
