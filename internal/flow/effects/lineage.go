package effects

import (
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A Lineage knows with which values others end, as far as the run has seen them made:
//
//	ctx, cancel := context.WithCancel(parent) // cancel ends ctx, and so does parent
//	tx, err := db.BeginTx(ctx, nil)           // tx ends with ctx
//
// A term stands for one execution of its instruction, so all the paths of a run can share this.
type Lineage struct {
	*state.Run
	heap    *memory.Heap
	parents map[*term.Term][]*term.Term
	ends    map[*term.Term]*term.Term // what calling a function ends
}

// NewLineage returns that of a run for a site. It records nothing if the site has no parents and no needs.
func NewLineage(heap *memory.Heap, st *model.Site) Lineage {
	l := Lineage{Run: heap.Run, heap: heap}
	if st.HasLineage() {
		l.parents, l.ends = map[*term.Term][]*term.Term{}, map[*term.Term]*term.Term{}
	}
	return l
}

// Note records what the results of a call end with, and what they end.
func (l *Lineage) Note(b state.Branch, c *state.Call) {
	if l.parents == nil || c.Callee == nil || len(b.Results) == 0 {
		return
	}
	first := b.Results[0].Identity()
	var from []rules.Selector
	if derives := c.Callee.Rule().Derives; derives != nil {
		from = append(from, *derives)
	}
	for i := range c.Callee.Ops {
		if op := &c.Callee.Ops[i]; op.Role == rules.Acquire && op.Value.Root == rules.Result && !op.Pair.Inferred {
			from = append(from, op.Parents...)
			if op.Pair.ByCall && op.Value.Index > 0 {
				l.ends[b.Results[op.Value.Index].Identity()] = first
			}
		}
	}
	if len(from) > 0 && first.Kind == term.Symbol && !first.Rooted() {
		l.parents[first] = l.selected(b, c, from)
	}
}

// selected returns some values of a call, each with all that it ends with.
func (l *Lineage) selected(b state.Branch, c *state.Call, selectors []rules.Selector) []*term.Term {
	var all []*term.Term
	for _, selector := range selectors {
		all = l.add(all, l.heap.Selected(b, c, selector))
	}
	return all
}

// maxAncestors bounds those of one value, since a loop can derive each context from the last.
const maxAncestors = 8

func (l *Lineage) add(all []*term.Term, t *term.Term) []*term.Term {
	if t = t.Identity(); t.Kind != term.Constant {
		all = append(append(all, t), l.parents[t]...)
	}
	return all[:min(len(all), maxAncestors)]
}

// Begin gives the obligation that a call has just made its parents and its needs.
func (l *Lineage) Begin(b state.Branch, c *state.Call, st *model.Site) {
	ob := &b.S.Ob
	switch {
	case l.parents == nil || st.Callback != nil:
	case st.Op != nil:
		ob.Parents, ob.Needs = l.selected(b, c, st.Op.Parents), l.selected(b, c, st.Op.Needs)
	default:
		for _, i := range st.Acquire.Parents {
			ob.Parents = l.add(ob.Parents, c.Args[i])
		}
		for _, i := range st.Acquire.Needs {
			ob.Needs = l.add(ob.Needs, c.Args[i])
		}
	}
}

// EndedBy returns the value that a release ends, or nil.
func (l *Lineage) EndedBy(release Release) *term.Term {
	switch v := release.Value.Identity(); {
	case release.Key == summary.Call:
		return l.ends[v]
	case release.Key != summary.Take && l.Model.IsRealRelease(release.Key):
		return v
	}
	return nil
}
