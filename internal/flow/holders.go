package flow

import (
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/summary"
)

// maxDepth bounds the fields and elements on a path that a summary names.
const maxDepth = 4

// stored returns what this path wrote at an address, or nil. For an element it
// returns the whole array.
func (s *state) stored(address *term) *term {
	switch address = address.unbox(); address.kind {
	case elemAddr:
		return s.stored(address.base)
	case fieldAddr:
		if whole := s.stored(address.base); whole != nil && address.base.kind == elemAddr {
			return whole
		} else if whole != nil {
			for _, e := range whole.entries {
				if e.step.Kind == summary.Field && e.step.Name == address.step.Name {
					return e.value
				}
			}
		}
		return nil
	}
	return s.content(address)
}

// isHandle reports whether holding t is holding the handle.
func (s *state) isHandle(t *term) bool {
	handle := s.ob.handle
	id := t.identity()
	if id == handle || s.isCopy(id) || id.kind == elemAddr && id.base.identity() == handle {
		return true
	}
	return s.ob.loose && id.kind != constant && (handle.derivesFrom(id) || alike(id, handle))
}

// isCopy reports whether t is a copy of the struct that the handle points to,
// which its methods release just as well.
func (s *state) isCopy(t *term) bool {
	return t.kind == deref && t.base == s.ob.handle && s.ob.byMethod
}

// reaches reports whether t is the handle or one of its holders.
func (s *state) reaches(t *term) bool {
	if s.ob.handle == nil {
		return false
	}
	*s.searches++
	return s.search(t)
}

func (s *state) search(t *term) bool {
	if t.kind == constant || t.searched == *s.searches {
		return false
	}
	if t.searched = *s.searches; s.isHandle(t) {
		return true
	}
	switch t.kind {
	case box, view, wrap:
		return s.search(t.base)
	case aggregate:
		return slices.ContainsFunc(t.entries, func(e entry) bool { return s.search(e.value) })
	case closure, tuple:
		return slices.ContainsFunc(t.parts, s.search)
	}
	content := s.stored(t)
	return content != nil && s.search(content)
}

// hasHandleAsElement reports whether the handle is in, or is part of, an element of a slice, array or map.
func (s *state) hasHandleAsElement(container *term) bool {
	if s.ob.handle == nil {
		return false
	}
	container = container.unbox()
	for t := s.ob.handle; t.isPath(); t = t.base {
		if t.kind == elemAddr && t.base == container || t.kind == element && (t.base == container || t.base.base == container) {
			return true
		}
	}
	content := container
	if container.kind != aggregate {
		content = s.stored(container)
	}
	return content != nil && slices.ContainsFunc(content.entries, func(e entry) bool {
		return e.step.Kind == summary.Element && (s.reaches(e.value) || s.ob.handle.derivesFrom(e.value.unbox()))
	})
}

// holdsInElement reports whether t leads, in at most depth steps, to a container with the handle in an element.
func (s *state) holdsInElement(t *term, depth int) bool {
	switch {
	case depth < 0 || t.kind == constant:
		return false
	case s.hasHandleAsElement(t):
		return true
	case t.kind == aggregate:
		return slices.ContainsFunc(t.entries, func(e entry) bool { return s.holdsInElement(e.value, depth-1) })
	}
	content := s.stored(t)
	return content != nil && s.holdsInElement(content, depth-1)
}

// isHeldAnywhere reports whether the rest of the path can come by the handle.
func (r *run) isHeldAnywhere(s *state) bool {
	root := s.ob.handle.root
	if root == nil || root.place != nil || s.ob.loose {
		return true
	}
	c := s.clone()
	c.top().next = max(c.top().next-1, 0)
	c.ob.handle = nil
	r.collect(c)
	return root.live == r.epoch
}

// isSealed reports whether the wrap t can neither release nor give out what it holds.
func (t *term) isSealed() bool { return t.step.Sealed }

func (s *state) share(object *term) {
	if object.local && !slices.Contains(s.shared, object) {
		s.shared = append(s.shared, object)
	}
}

// escape hands t, and all that it holds, over to something out of sight.
func (r *run) escape(s *state, t *term, global bool) {
	r.giveAway(s, t, false, func(leaf *term, wrapped bool) {
		r.log.escaped(leaf, global)
		if s.ob.handle != nil && s.isHandle(leaf) && (wrapped || !r.isLock()) {
			r.handOver(s, global)
		}
	})
	// A literal that only uses the handle keeps it for good, too, if it is kept for good.
	if global && s.ob.count > 0 && !s.ob.escaped && !r.isLock() && s.reaches(t) {
		r.handOver(s, true)
	}
}

// lend gives t, and all that it holds, to a call that cannot be resolved.
func (r *run) lend(s *state, t *term, l loan) {
	r.giveAway(s, t, false, func(leaf *term, wrapped bool) {
		r.log.lent(leaf)
		if s.ob.count > 0 && s.isHandle(leaf) && (wrapped || !r.isLock()) && !slices.Contains(s.ob.loans, l) {
			s.ob.loans = append(slices.Clip(s.ob.loans), l)
		}
	})
}

// giveAway visits all that t holds. The objects on the way become shared, and
// the function values are taken to be called.
func (r *run) giveAway(s *state, t *term, wrapped bool, visit func(leaf *term, wrapped bool)) {
	if t.kind == constant || slices.Contains(r.walking, t) || !r.spend() {
		return
	}
	r.walking = append(r.walking, t)
	defer func() { r.walking = r.walking[:len(r.walking)-1] }()
	switch t.kind {
	case box, view:
		r.giveAway(s, t.base, wrapped, visit)
	case wrap:
		r.giveAway(s, t.base, len(t.step.Methods) > 0, visit)
	case aggregate:
		r.giveAway(s, t.base, wrapped, visit)
		for _, e := range t.entries {
			r.giveAway(s, e.value, wrapped, visit)
		}
	case tuple, union:
		for _, part := range t.parts {
			r.giveAway(s, part, wrapped, visit)
		}
	case closure:
		r.delegate(s)
		r.callLater(s, &call{instr: s.current()}, t)
	default:
		visit(t, wrapped)
		if !t.isAddress() || t.kind == elemAddr {
			s.share(t.object())
		}
		// What is stored in the caller's memory is accounted for at the exit.
		if content := s.stored(t); content != nil && (r.site != nil || !t.rooted()) {
			r.giveAway(s, content, wrapped, visit)
		}
	}
}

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
		if at, ok := c.object.toPlace(); ok && at.Root != summary.Global {
			w.walk(c.content, at.Then(*derefStep), false)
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
			w.walk(e.value, at.Then(*e.step), opaque)
		}
	default:
		if home, ok := t.toPlace(); w.wanted(t) && (!ok || !home.Equal(at)) {
			w.found = append(w.found, holding{t, at, opaque || at.Depth() > maxDepth})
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
		if w.r.site == nil || len(step.Methods) == 0 {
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
	if r.site != nil {
		switch does := r.foresee(s, c); {
		case does.releases:
			w.found = append(w.found, holding{s.ob.handle, releasing, opaque})
		case does.keeps && !r.isLock():
			w.found = append(w.found, holding{s.ob.handle, releasing, true})
		}
		return
	}
	if c.isMethod() && r.mayBeRelease(c) {
		w.walk(c.args[0], releasing, opaque)
	}
	subjects := r.pkg.summaryOf(c.callee).Subjects
	for i := range subjects {
		if v := r.subjectValue(s, c, &subjects[i]); v != nil {
			w.walk(v, releasing, opaque)
		}
	}
}

// methodReleases reports whether a method of t can release or hand on what is at path from its receiver.
func (p *Package) methodReleases(t types.Type, key string, path []summary.Step) bool {
	if key == summary.Call {
		return false
	}
	method := p.methodNamed(t, key[1:])
	if method == nil {
		return true
	}
	for _, subject := range p.summaryOf(method).Subjects {
		if subject.Place.Root != summary.Param || subject.Place.Index != 0 {
			continue
		}
		e := unite(subject.Cases)
		isPrefix, whole := comparePaths(subject.Place.Path, path)
		deeper, _ := comparePaths(path, subject.Place.Path)
		if e.Delta < 0 && (deeper && p.isRealRelease(subject.Release) || isPrefix && !whole) || isPrefix && e.Escapes && subject.Place.Depth() > 0 {
			return true
		}
	}
	return method.fn != nil && p.isPending(method.fn) && p.rules.IsReleaseMethod(key[1:])
}

// methodSurelyReleases reports whether a method of t releases what is at path whenever it returns.
func (p *Package) methodSurelyReleases(t types.Type, key string, path []summary.Step) bool {
	return slices.ContainsFunc(p.summaryOf(p.methodNamed(t, key[1:])).Subjects, func(subject summary.Subject) bool {
		_, whole := comparePaths(subject.Place.Path, path)
		return whole && subject.Place.Root == summary.Param && subject.Place.Index == 0 && p.isRealRelease(subject.Release) &&
			!slices.ContainsFunc(subject.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && (c.Delta >= 0 || c.Vague) })
	})
}

// isRealRelease reports whether key is a release by some rule, and not only shaped like one.
func (p *Package) isRealRelease(key string) bool {
	return key != "" && (key[0] != '.' || p.rules.IsReleaseMethod(key[1:]))
}

// comparePaths reports whether the fields and elements of a are a prefix of b's, and whether they are all of them.
func comparePaths(a, b []summary.Step) (prefix, whole bool) {
	selects := func(s summary.Step) bool { return s.Kind == summary.Field || s.Kind == summary.Element }
	for _, step := range a {
		if !selects(step) {
			continue
		}
		i := slices.IndexFunc(b, selects)
		if i < 0 || b[i].Kind != step.Kind || b[i].Name != step.Name {
			return false, false
		}
		b = b[i+1:]
	}
	return true, !slices.ContainsFunc(b, selects)
}
