package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

func (r *run) unknownResults(c *call) []*term {
	if c.common == nil {
		return nil
	}
	declared := c.signature().Results()
	results := make([]*term, declared.Len())
	for i := range results {
		results[i] = newSymbol(c.id + uint64(i))
		results[i].typ = declared.At(i).Type()
		results[i].origin, _ = c.instr.(ssa.Value)
	}
	return results
}

// results returns the results of a call that returns.
func (r *run) results(s *state, c *call, sum *summary.Function) []*term {
	results := r.unknownResults(c)
	for i, v := range sum.Results {
		results[i].local, results[i].typeName = v.Fresh, v.Type
		if v.Same != nil {
			if same := r.resolve(s, c, *v.Same); same != nil {
				results[i] = same
			}
		}
	}
	if c.callee == nil {
		return results
	}
	if sum.Pure && r.goal.isOwed() && (len(sum.Results) == 0 || sum.Results[0].Same == nil) && len(c.callee.Ops) == 0 {
		results[0] = s.answerTo(c, sum, results[0])
	}
	for _, op := range c.callee.Ops {
		if op.Role == rules.Acquire && op.Value.Root == rules.Result && results[op.Value.Index].place == nil && !results[op.Value.Index].isPath() {
			results[op.Value.Index].local = op.Pair.Kind != rules.Lock
		}
	}
	if cgo.NeverNil(c.callee.c) {
		s.assume(results[0], summary.AtLeast(1))
	}
	return results
}

// resolve returns the caller's value at a place that the callee's summary names, or nil.
func (r *run) resolve(s *state, c *call, place summary.Place) *term {
	root := r.rootOf(c, place)
	if root == nil {
		return nil
	}
	return r.follow(s, root, place)
}

func (r *run) rootOf(c *call, place summary.Place) *term {
	switch {
	case place.Root == summary.Global:
		return r.global(place.Global)
	case place.Root == summary.Param && place.Index < len(c.args):
		return c.args[place.Index]
	case place.Root == summary.Free && place.Index < len(c.free):
		return c.free[place.Index]
	}
	return nil
}
