package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// inherit keeps the paths that an earlier run was sure of.
func (r *run) inherit(earlier *run) {
	r.seenOnSomePath = earlier.seenOnSomePath
	for _, o := range earlier.outcomes {
		if len(o.doubts) == 0 {
			r.record(o)
		}
	}
}

// explore answers q. It merges states that agree on the tracked values, so a
// path that it reaches is consistent, but others may have been merged away. If
// an outcome is reached only past a contradiction, it tracks the contradicted
// conditions and runs again.
func (p *Package) explore(q question, log *log) *run {
	if q.site != nil {
		if r := p.sketch(q); r != nil {
			return r
		}
		if p.family(q.fn).spent > stepsPerFunction {
			return &run{question: q, pkg: p, over: true}
		}
		p.locate(q.site, q.fn)
		r := p.refineFrom(q, log, p.newTracking(q.fn, false), nil)
		if r.over {
			return p.sample(r)
		}
		if !slices.ContainsFunc(r.outcomes, r.needsGuard) {
			return r
		}
	}
	return p.refineFrom(q, log, p.newTracking(q.fn, true), nil)
}

// needsGuard reports whether it matters with which arguments and results a path returns.
func (r *run) needsGuard(o *outcome) bool {
	return o.ob.count > 0 && o.way == summary.Returns &&
		(len(o.holdings) > 0 || r.site.keyed || r.site.presumed || r.site.pair.Owed == rules.OnSuccess ||
			hasEffects(r.site.pair) || r.evidence != nil)
}

// sample looks for faults on some of the paths of a run that had too many.
func (p *Package) sample(all *run) *run {
	tracked := p.newTracking(all.fn, false)
	tracked.sampled = true
	r := p.refineFrom(all.question, nil, tracked, all)
	r.over = true
	return r
}

// refineFrom runs until no doubt is left to settle. It goes on from r unless that is nil.
func (p *Package) refineFrom(q question, log *log, tracked *tracking, r *run) *run {
	rounds := summaryRounds
	if q.site != nil {
		rounds = maxRounds
	}
	for {
		previous := r
		r = p.newRun(q, tracked, log)
		r.start(q.fn.Blocks[0], 0)
		if previous != nil && q.site != nil {
			r.inherit(previous)
		}
		r.last = rounds == 1
		r.drain()
		if p.steps += r.steps; q.site != nil {
			p.family(q.fn).spent += r.steps
		}
		if r.spent = r.steps; previous != nil {
			r.spent += previous.spent
			previous.spent = r.spent
		}
		if r.over && previous != nil && !previous.over && q.site == nil {
			return previous // its doubtful outcomes count as possible
		}
		if r.over && tracked.seeded {
			tracked = p.newTracking(q.fn, false)
			rounds = max(rounds, 2)
			continue
		}
		if rounds--; r.over || rounds == 0 || !r.refine() {
			return r
		}
	}
}

func (r *run) refine() bool {
	changed := r.again
	for _, o := range r.outcomes {
		if o.matters(r) {
			for _, v := range o.doubts {
				changed = r.tracked.add(v, exactly) || changed
			}
		}
	}
	return changed
}
