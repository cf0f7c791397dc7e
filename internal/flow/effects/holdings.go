package effects

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A Holding is a value found at a place that outlives the function.
type Holding struct {
	Value *term.Term
	At    summary.Place
	// Opaque says that the way to it cannot be described to a caller.
	Opaque bool
	// TooDeep says that this is because it is longer than a summary can name.
	TooDeep bool
	// IsLock says that the value is the address of a field, whose release the holder is: s.mu.Unlock.
	IsLock bool
}

// Holdings returns the wanted values that a caller can reach through the
// results, or through memory that was written. It leaves out a value that is where the caller put it,
// and what is in globals, which has escaped.
func (a *Applier) Holdings(s *state.State, results []*term.Term, wanted func(*term.Term) bool) []Holding {
	w := walker{r: a, s: s, wanted: wanted, limit: summary.MaxHandleDepth}
	if a.Goal.Everything {
		w.limit = summary.MaxDepth
	}
	// A trial during the walk can start another, which then makes its own room.
	room := slices.Grow(a.room[:0], 8)
	a.room = nil
	defer func() { a.room = room }()
	for i, result := range results {
		w.walk(result, summary.Place{Root: summary.Result, Index: i, Path: room[:0]}, false)
	}
	for _, c := range s.Memory {
		if c.Object.Rooted() && c.Object.Root.Place.Root != summary.Global {
			at := c.Object.PlaceIn(room)
			at = then(at, *term.DerefStep)
			for i := range at.Path {
				at.Path[i].Preset = at.Path[i].Kind == summary.Field
			}
			w.walk(c.Content, at, false)
		}
	}
	return w.found
}

// A walker collects holdings.
type walker struct {
	r      *Applier
	s      *state.State
	wanted func(*term.Term) bool
	limit  int // the depth of the places that a summary can name
	found  []Holding
	path   []*term.Term    // the way to the term that is being walked, which ends cycles
	home   [8]summary.Step // room for the place that a value comes from
	deep   []*term.Term    // those that have been walked past the limit
}

// then returns a place one step further. The places of a walk share their steps, each until the walk comes back from it.
func then(at summary.Place, step summary.Step) summary.Place {
	at.Path = append(at.Path, step)
	return at
}

func (w *walker) add(h Holding) {
	h.At.Path = append([]summary.Step(nil), h.At.Path...)
	w.found = append(w.found, h)
}

func (w *walker) walk(t *term.Term, at summary.Place, opaque bool) {
	if t.Kind == term.Constant || slices.Contains(w.path, t) || !w.r.Spend() {
		return
	}
	if at.Depth() > w.limit {
		// No caller can be told of a place so deep, so only what is there counts.
		if slices.Contains(w.deep, t) {
			return
		}
		w.deep = append(w.deep, t)
	}
	w.path = append(w.path, t)
	defer func() { w.path = w.path[:len(w.path)-1] }()
	switch t.Kind {
	case term.View:
		w.walk(t.Base, at, opaque)
	case term.Box:
		w.walkBox(t, at, opaque)
	case term.Wrap:
		w.walk(t.Base, then(at, *t.Step), opaque)
	case term.Closure:
		w.walkClosure(t, at, opaque)
	case term.Union:
		for _, part := range t.Parts {
			w.walk(part, at, opaque)
		}
	case term.Aggregate:
		w.walk(t.Base, at, opaque)
		for _, e := range t.Entries {
			if e.Value.Kind != term.Constant {
				w.walk(e.Value, then(at, *e.Step), opaque)
			}
		}
	default:
		if w.wanted(t) {
			if !t.Rooted() || t.Root.Place.Root != at.Root || t.Root.Place.Index != at.Index || !t.PlaceIn(w.home[:]).Equal(at) {
				isDeep := at.Depth() > w.limit
				w.add(Holding{Value: t, At: at, Opaque: opaque || isDeep, TooDeep: !opaque && isDeep})
			}
		}
		// The caller's memory is walked from its own roots, and again only where a result points into it: "return s.inner".
		isNewWay := !t.Rooted() || at.Root == summary.Result && t.Depth > 0
		if content := w.s.Stored(t); content != nil && isNewWay {
			w.walk(content, then(at, *term.DerefStep), opaque || t.IsAddress())
		}
	}
}

// walkBox walks an interface value. What lies deeper than the value itself can
// be released only by its methods.
func (w *walker) walkBox(t *term.Term, at summary.Place, opaque bool) {
	first := len(w.found)
	w.walk(t.Base, then(at, summary.Step{Kind: summary.Wrap}), opaque)
	for i := first; i < len(w.found); i++ {
		h := &w.found[i]
		if len(h.At.Path) == len(at.Path)+1 {
			h.At.Path = h.At.Path[:len(at.Path)]
			continue
		}
		step, inside := &h.At.Path[len(at.Path)], h.At.Path[len(at.Path)+1:]
		candidates := w.r.Model.ReleasingMethods(t.Dynamic)
		for _, key := range candidates {
			if w.r.Owners.MethodReleases(t.Dynamic, key, inside) {
				step.Methods = append(step.Methods, key)
			}
		}
		h.Opaque = h.Opaque || len(step.Methods) == 0 && w.r.Owners.IsOption(t.Dynamic, inside)
		if !w.r.Goal.IsOwed() || len(step.Methods) == 0 {
			continue
		}
		// The summaries are done before an acquire is followed, so the other methods can be asked too.
		for m := range w.r.IR.SSA.Prog.MethodSets.MethodSet(t.Dynamic).Methods() {
			key := summary.Method(m.Obj().Name())
			if m.Obj().Exported() && !slices.Contains(candidates, key) && w.r.Owners.MethodSurelyReleases(t.Dynamic, key, inside) {
				step.Methods = append(step.Methods, key)
			}
		}
	}
}

// walkClosure walks what a function value releases or hands on. What it only uses, it does not hold.
func (w *walker) walkClosure(t *term.Term, at summary.Place, opaque bool) {
	r, s := w.r, w.s
	c := &state.Call{Instr: s.Current(), Role: state.Goroutine}
	r.Heap.Bind(c, t)
	releasing := then(at, summary.Step{Kind: summary.Wrap, Methods: []summary.Release{summary.Call}})
	if r.Goal.IsOwed() {
		switch does := r.try(s, c); {
		case does.releases:
			w.add(Holding{Value: s.Ob.Handle, At: releasing, Opaque: opaque})
		case does.keeps && !r.Goal.IsLock():
			w.add(Holding{Value: s.Ob.Handle, At: releasing, Opaque: true})
		}
		return
	}
	switch {
	case !r.mayReleaseReceiver(c) && !releasesLock(c):
	case c.Args[0].Kind == term.FieldAddr && c.Args[0].Rooted() && r.Goal.Everything:
		w.add(Holding{Value: c.Args[0], At: releasing, Opaque: opaque, IsLock: true})
	default:
		w.walk(c.Args[0], releasing, opaque)
	}
	subjects := r.Model.SummaryOf(c.Callee).Subjects
	for i := range subjects {
		if v := r.SubjectValue(s, c, &subjects[i]); v != nil {
			w.walk(v, releasing, opaque)
		}
	}
}

// EffectOf says where the holdings of one value are, as a summary does.
// One that cannot be described escapes, unless only a bound is in the way: then it is unseen.
func EffectOf(holdings []Holding) summary.Effect {
	var e summary.Effect
	for _, h := range holdings {
		switch {
		case h.TooDeep:
			e.Unseen = true
		case h.Opaque:
			e.Escapes = true
		default:
			e = e.Unite(summary.Effect{Holders: []summary.Place{h.At}})
		}
	}
	return e
}

func releasesLock(c *state.Call) bool {
	return c.IsMethod() && len(c.Args) > 0 && slices.ContainsFunc(c.Callee.Ops, func(op rules.Op) bool {
		return op.Role == rules.Release && op.Pair.Kind == rules.Lock
	})
}
