package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A holding is a value found at a place that outlives the function.
type holding struct {
	value *term
	at    summary.Place
	// opaque says that the way to it cannot be described to a caller.
	opaque bool
}

// holdings returns the wanted values that a caller can reach through the
// results, or through memory that was written.
func (r *run) holdings(s *state, results []*term, wanted func(*term) bool) []holding {
	w := walker{r: r, s: s, wanted: wanted}
	for i, result := range results {
		w.walk(result, summary.Place{Root: summary.Result, Index: i}, false)
	}
	for _, c := range s.memory {
		if c.object.rooted() && c.object.root.place.Root != summary.Global {
			at, _ := c.object.toPlace()
			at = at.Then(*derefStep)
			for i := range at.Path {
				at.Path[i].Preset = at.Path[i].Kind == summary.Field
			}
			w.walk(c.content, at, false)
		}
	}
	return w.found
}

type walker struct {
	r      *run
	s      *state
	wanted func(*term) bool
	found  []holding
	path   []*term
	deep   []*term
}

func (w *walker) walk(t *term, at summary.Place, opaque bool) {
	if t.kind == constant || slices.Contains(w.path, t) || !w.r.spend() {
		return
	}
	if at.Depth() > maxDepth {
		// No caller can be told of a place so deep, so only what is there counts.
		if slices.Contains(w.deep, t) {
			return
		}
		w.deep = append(w.deep, t)
	}
	w.path = append(w.path, t)
	defer func() { w.path = w.path[:len(w.path)-1] }()
	switch t.kind {
	case view:
		w.walk(t.base, at, opaque)
	case box:
		w.walkBox(t, at, opaque)
	case wrap:
		w.walk(t.base, at.Then(*t.step), opaque)
	case closure:
		w.walkClosure(t, at, opaque)
	case union:
		for _, part := range t.parts {
			w.walk(part, at, opaque)
		}
	case aggregate:
		w.walk(t.base, at, opaque)
		for _, e := range t.entries {
			if e.value.kind != constant {
				w.walk(e.value, at.Then(*e.step), opaque)
			}
		}
	default:
		if w.wanted(t) {
			if home, ok := t.toPlace(); !ok || !home.Equal(at) {
				w.found = append(w.found, holding{t, at, opaque || at.Depth() > maxDepth})
			}
		}
		if content := w.s.stored(t); content != nil && (!t.rooted() || at.Root == summary.Result && t.depth > 0) {
			w.walk(content, at.Then(*derefStep), opaque || t.isAddress())
		}
	}
}

// walkBox walks an interface value. What lies deeper than the value itself can
// be released only by its methods.
func (w *walker) walkBox(t *term, at summary.Place, opaque bool) {
	first := len(w.found)
	w.walk(t.base, at.Then(summary.Step{Kind: summary.Wrap}), opaque)
	for i := first; i < len(w.found); i++ {
		h := &w.found[i]
		h.at.Path = slices.Clone(h.at.Path)
		if len(h.at.Path) == len(at.Path)+1 {
			h.at.Path = h.at.Path[:len(at.Path)]
			continue
		}
		step, inside := &h.at.Path[len(at.Path)], h.at.Path[len(at.Path)+1:]
		candidates := w.r.pkg.releasingMethods(t.dynamic)
		for _, key := range candidates {
			if w.r.pkg.methodReleases(t.dynamic, key, inside) {
				step.Methods = append(step.Methods, key)
			}
		}
		h.opaque = h.opaque || len(step.Methods) == 0 && w.r.pkg.isOption(t.dynamic, inside)
		if !w.r.goal.isOwed() || len(step.Methods) == 0 {
			continue
		}
		// Now that every summary is done, the other methods can be asked too.
		for m := range w.r.pkg.ssa.Prog.MethodSets.MethodSet(t.dynamic).Methods() {
			if key := "." + m.Obj().Name(); m.Obj().Exported() && !slices.Contains(candidates, key) && w.r.pkg.methodSurelyReleases(t.dynamic, key, inside) {
				step.Methods = append(step.Methods, key)
			}
		}
	}
}

// walkClosure walks what a function value releases or hands on. What it only uses, it does not hold.
func (w *walker) walkClosure(t *term, at summary.Place, opaque bool) {
	r, s := w.r, w.s
	c := &call{instr: s.current(), role: goroutine}
	r.bind(c, t)
	releasing := at.Then(summary.Step{Kind: summary.Wrap, Methods: []string{summary.Call}})
	if r.goal.isOwed() {
		switch does := r.foresee(s, c); {
		case does.releases:
			w.found = append(w.found, holding{s.ob.handle, releasing, opaque})
		case does.keeps && !r.goal.isLock():
			w.found = append(w.found, holding{s.ob.handle, releasing, true})
		}
		return
	}
	if c.isMethod() && len(c.args) > 0 && r.mayBeRelease(c) { // a method expression has no receiver
		w.walk(c.args[0], releasing, opaque)
	}
	subjects := r.pkg.summaryOf(c.callee).Subjects
	for i := range subjects {
		if v := r.subjectValue(s, c, &subjects[i]); v != nil {
			w.walk(v, releasing, opaque)
		}
	}
}
