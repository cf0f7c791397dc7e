package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

const sketchLead = 40 // instructions before the acquire

// A sketch is a run that starts just before the acquire, and knows nothing of
// what came earlier. It has all the paths of a full run and more, so it cannot
// show a fault, but it shows for most handles that they have none. That keeps
// the cost of a function with many acquires near to linear.
type sketch struct {
	lead      []*ssa.BasicBlock // the only way from the start to the acquire
	anchor    int               // the index in the last of them of the instruction that runs the acquire
	variables map[ssa.Value]*term
}

// trySketch returns a run that shows the site's handle to be released once on every path, or nil.
func (x *Explorer) trySketch(q question) *Follower {
	anchor := x.pkg.anchor(q.site, q.fn)
	if anchor == nil || !x.canSketch(q, anchor) {
		return nil
	}
	lead, next := x.pkg.leadTo(anchor)
	tracked := newTracking(x.pkg, q.fn, false)
	for _, b := range lead[:len(lead)-1] {
		if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
			tracked.add(test.Cond, exactly) // it may be tested again before the release
		}
	}
	for range summaryRounds {
		f := x.newFollower(q, tracked, &sketch{lead: lead, anchor: x.pkg.body(q.fn).position(anchor), variables: map[ssa.Value]*term{}})
		f.start(f, lead[0], next)
		f.drain()
		switch {
		case f.over:
			return nil
		case f.refine():
		case slices.ContainsFunc(f.outcomes, (*outcome).isFault):
			return nil
		default:
			return f
		}
	}
	return nil
}

func (x *Explorer) canSketch(q question, anchor ssa.Instruction) bool {
	family := x.pkg.family(q.fn)
	if family.size < smallFunction || x.examines || q.site.borrows() || q.site.op != nil && q.site.op.Owner != nil {
		return false
	}
	// What is deferred earlier can release only a handle that exists by then.
	return !q.site.keyed || !slices.ContainsFunc(family.defers, func(d *ssa.Defer) bool {
		return d.Parent() == q.fn && !x.pkg.concernsAnother(q.site.name, d) && (!x.pkg.precedes(anchor, d) || x.pkg.loopAround(anchor, anyLoop) != nil)
	})
}

// precedes reports whether every path to b goes through a.
func (p *Package) precedes(a, b ssa.Instruction) bool {
	if body := p.body(a.Parent()); a.Block() == b.Block() {
		return body.position(a) < body.position(b)
	}
	return a.Block().Dominates(b.Block())
}

// leadTo returns the blocks that every path to anchor runs last, and where to start in the first.
func (p *Package) leadTo(anchor ssa.Instruction) (lead []*ssa.BasicBlock, next int) {
	block := anchor.Block()
	lead, next = []*ssa.BasicBlock{block}, p.body(anchor.Parent()).position(anchor)-sketchLead
	for next < 0 && len(block.Preds) == 1 {
		block = block.Preds[0]
		lead, next = append(lead, block), next+len(block.Instrs)
	}
	slices.Reverse(lead)
	phis := slices.IndexFunc(block.Instrs, func(instr ssa.Instruction) bool {
		_, isPhi := instr.(*ssa.Phi)
		return !isPhi
	})
	return lead, max(next, phis)
}

// hasSkipped reports whether s has gone past the acquire without following its handle.
func (k *sketch) hasSkipped(s *state) bool {
	f := s.top()
	return s.ob.handle == nil && len(s.frames) == 1 && f.block == k.lead[len(k.lead)-1] && f.next-1 > k.anchor
}

// giveUp ends a sketch that has met something which only a full run can judge.
func (f *Follower) giveUp() { f.over = f.over || f.sketch != nil }

// Earlier returns a term for a value that was computed before the sketch starts, or that it has dropped.
func (f *Follower) Earlier(s *state, v ssa.Value) *term {
	if f.sketch == nil {
		return nil
	}
	var t *term
	switch v.(type) {
	case *ssa.Alloc:
		if t = f.sketch.variables[v]; t == nil {
			t = f.fresh(s, v)
			f.sketch.variables[v] = t
		}
	case *ssa.MakeClosure, *ssa.FieldAddr:
		t = f.evaluate(s, v)
	default:
		t = f.fresh(s, v)
	}
	s.top().set(v, t)
	return t
}

// Wrote ends a sketch that stores the handle where a call that was deferred earlier may find it.
func (f *Follower) Wrote(s *state, _, value *term) {
	if f.sketch != nil && s.reaches(value) {
		f.giveUp()
	}
}
