package follow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// sketchLead is how many instructions before the acquire a sketch starts, to see its operands made and tested.
// A site that depends on earlier ones only costs a full run.
const sketchLead = 40

// A sketch is a run that starts just before the acquire, and knows nothing of
// what came earlier. It has all the paths of a full run and more, so it cannot
// show a fault, but it shows for most handles that they have none. That keeps
// the cost of a function with many acquires near to linear.
type sketch struct {
	lead      []*ssa.BasicBlock // the only way from the start to the acquire
	anchor    int               // the index in the last of them of the instruction that runs the acquire
	variables map[ssa.Value]*term.Term
}

// trySketch returns a run that shows the site's handle to be released once on every path, or nil.
func (x *Explorer) trySketch(q Question) *follower {
	anchor := x.Model.Anchor(q.Site, q.Fn)
	if anchor == nil || !x.canSketch(q, anchor) {
		return nil
	}
	lead, next := x.leadTo(anchor)
	tracked := merge.NewTracking(x.Model, q.Fn, false)
	for _, b := range lead[:len(lead)-1] {
		if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
			tracked.Add(test.Cond, merge.Exactly) // it may be tested again before the release
		}
	}
	for range interp.SummaryRounds {
		k := &sketch{lead: lead, anchor: x.IR.Body(q.Fn).Position(anchor), variables: map[ssa.Value]*term.Term{}}
		f := x.newFollower(q, tracked, k)
		f.Begin(f, lead[0], next)
		f.Drain()
		switch {
		case f.Over:
			return nil
		case f.Refine():
		case slices.ContainsFunc(f.Outcomes, (*interp.Outcome).IsFault):
			return nil
		default:
			return f
		}
	}
	return nil
}

func (x *Explorer) canSketch(q Question, anchor ssa.Instruction) bool {
	family := x.IR.Family(q.Fn)
	hasOwner := q.Site.Op != nil && q.Site.Op.Owner != nil
	canBeOrphaned := q.Site.HasLineage() && !q.Site.Pair.ByCall
	needsAllPaths := x.examines || q.Site.Borrows() || q.Site.Held != nil || hasOwner || canBeOrphaned
	if needsAllPaths || family.Size < ir.SmallFunction {
		return false
	}
	// What is deferred earlier can release only a handle that exists by then.
	return !q.Site.Keyed || !slices.ContainsFunc(family.Defers, func(d *ssa.Defer) bool {
		mayRelease := d.Parent() == q.Fn && !x.Model.ConcernsAnother(q.Site.Name, d)
		return mayRelease && (!x.IR.Precedes(anchor, d) || x.IR.LoopAround(anchor, ir.AnyLoop) != nil)
	})
}

// leadTo returns the blocks that every path to anchor runs last, and where to start in the first.
func (x *Explorer) leadTo(anchor ssa.Instruction) (lead []*ssa.BasicBlock, next int) {
	block := anchor.Block()
	lead, next = []*ssa.BasicBlock{block}, x.IR.Body(anchor.Parent()).Position(anchor)-sketchLead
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
func (k *sketch) hasSkipped(s *state.State) bool {
	f := s.Top()
	isPast := len(s.Frames) == 1 && f.Block == k.lead[len(k.lead)-1] && f.Next-1 > k.anchor
	return isPast && s.Ob.Handle == nil
}

// giveUp ends a sketch that has met something which only a full run can judge.
func (f *follower) giveUp() { f.Over = f.Over || f.sketch != nil }

// Earlier returns a term for a value that was computed before the sketch starts, or that it has dropped.
func (f *follower) Earlier(s *state.State, v ssa.Value) *term.Term {
	if f.sketch == nil {
		return nil
	}
	var t *term.Term
	switch v.(type) {
	case *ssa.Alloc:
		if t = f.sketch.variables[v]; t == nil {
			t = f.Fresh(s, v)
			f.sketch.variables[v] = t
		}
	case *ssa.MakeClosure, *ssa.FieldAddr:
		t = f.Evaluate(s, v)
	default:
		t = f.Fresh(s, v)
	}
	s.Top().Set(v, t)
	return t
}

// Wrote ends a sketch that stores the handle where a call that was deferred earlier may find it.
func (f *follower) Wrote(s *state.State, address, value *term.Term) {
	f.noteReplacement(s, address, value)
	if f.sketch != nil && s.Reaches(value) {
		f.giveUp()
	}
}
