package flow

import (
	"cmp"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A log collects what any path of a function does to values that it did not
// make. It finds the subjects that are worth a run of their own, and feeds the
// package's record of what becomes of each field.
type log struct {
	Defaults
	*run
	records []*record
	uses    uint64
	writes  writeSet
	locks   map[lockID]*lockUse // by the field or global that names the lock

	byPlace map[string]*record
	byTerm  map[*term]*record
	noted   map[*term]bool // the package's record knows that it is handed on
}

// A record is what happens to the value at one place.
type record struct {
	place         summary.Place
	typ           types.Type
	releases      []string // keys
	retains       []string // keys
	asserts       bool
	releasesFirst bool           // on some path before it is acquired
	uneven        bool           // on some path the count goes below zero, or is not zero at a return
	effect        summary.Effect // without the counts
}

// A lockUse lists where a function acquires and releases one lock or counted handle.
type lockUse struct {
	acquires map[ssa.Instruction]bool
	releases map[ssa.Instruction]string
	// releasesFirst says that on some path the function was entered holding it.
	releasesFirst bool
}

// scanOf runs fn with no handle. The machine of the result is that of the round which counts.
func scanOf(p *Package, fn *ssa.Function) *log {
	l := &log{byPlace: map[string]*record{}, locks: map[lockID]*lockUse{}}
	l.run = p.refineFrom(nil, newTracking(p, fn, true), summaryRounds, func(tracked *tracking, _ *run) *run {
		l.run = p.newRun(fn, goal{everything: true}, p.summaryLevel(), tracked)
		l.byTerm, l.noted = map[*term]*record{}, map[*term]bool{}
		l.start(l, fn.Blocks[0], 0)
		return l.run
	})
	return l
}

// recordOf returns the record for t, or nil if a caller cannot reach t. If t lies
// too deep, it is that of a value on the way, and exact is false.
func (l *log) recordOf(t *term) (rec *record, exact bool) {
	if t = t.unbox(); l.byTerm[t] != nil {
		rec = l.byTerm[t]
		rec.typ = cmp.Or(rec.typ, t.typ)
		return rec, true
	}
	place, ok := t.toPlace()
	if !ok {
		return nil, false
	}
	exact = place.Depth() <= maxDepth
	if !exact {
		for place.Depth() > 2 {
			place.Path = place.Path[:len(place.Path)-1]
		}
		place.Address = false
	}
	name := place.String()
	if rec = l.byPlace[name]; rec == nil {
		rec = &record{place: place}
		l.byPlace[name] = rec
		l.records = append(l.records, rec)
	}
	if exact {
		l.byTerm[t], rec.typ = rec, cmp.Or(rec.typ, t.typ)
	}
	return rec, exact
}

func (l *log) lock(t *term) *lockUse {
	name := l.pkg.lockOf(t)
	if l.locks[name] == nil {
		l.locks[name] = &lockUse{acquires: map[ssa.Instruction]bool{}, releases: map[ssa.Instruction]string{}}
	}
	return l.locks[name]
}

// Released implements [observer].
func (l *log) Released(s *state, c *call, t *term, key string) {
	if stored := s.stored(t); key[0] == '.' && isVariable(t) && stored != nil {
		t = stored.identity() // a method of a parameter that is passed by value
	}
	if t = t.unbox(); t.kind == elemAddr && t.index.isZero() {
		t = t.base
	}
	l.pkg.fields.note(t, fate{release: key})
	l.lock(t).releases[c.instr] = key
	rec, exact := l.recordOf(t)
	switch {
	case rec == nil:
	case !l.pkg.isRealRelease(key) && (rec.place.Root == summary.Global || !canHold(t.typ, false)):
	case key == summary.Call && rec.place.Root == summary.Global:
	case !exact:
		rec.effect.Escapes = rec.effect.Escapes || l.pkg.isRealRelease(key) && key != summary.Call && !t.isAddress()
	default:
		if !slices.Contains(rec.releases, key) {
			rec.releases = append(rec.releases, key)
		}
		if len(rec.retains) == 0 || s.balanceOf(t, "") <= 0 {
			rec.uneven = true
		} else {
			s.adjust(t, "", -1)
		}
	}
}

// noteBalances notes the counts that a path leaves behind.
func (l *log) noteBalances(s *state) {
	for _, b := range s.balances {
		if b.count == 0 {
			continue
		}
		if rec, _ := l.recordOf(b.named); rec != nil {
			rec.uneven = true
		}
	}
}

// Retained implements [observer].
func (l *log) Retained(s *state, c *call, t *term, key string) {
	l.lock(t).acquires[c.instr] = true
	if rec, exact := l.recordOf(t); exact {
		s.adjust(t, "", 1)
		if !slices.Contains(rec.retains, key) {
			rec.retains = append(rec.retains, key)
		}
	}
}

// matters reports whether it can matter to a caller where t goes.
func matters(t *term) bool {
	return (t.isPath() || t.place != nil) && canHold(t.typ, t.depth == 0) && (t.kind != fieldAddr || canHold(pointeeOf(t.typ), false))
}

func pointeeOf(t types.Type) types.Type {
	if t == nil {
		return nil
	}
	return pointee(t)
}

// kept notes that t goes somewhere, and returns its record if a caller must know.
func (l *log) kept(t *term) *record {
	if !matters(t) {
		return nil
	}
	if !l.noted[t] && !l.pkg.onlyBorrows(t.typ) {
		l.noted[t] = true
		l.pkg.fields.note(t, fate{})
	}
	if t.rooted() && t.root.place.Root == summary.Global {
		return nil
	}
	rec, exact := l.recordOf(t)
	if !exact {
		return nil
	}
	return rec
}

// Escaped implements [observer].
func (l *log) Escaped(t *term, global bool) {
	if rec := l.kept(t); rec != nil {
		rec.effect.Escapes, rec.effect.Global = true, rec.effect.Global || global
	}
}

// Lent implements [observer].
func (l *log) Lent(t *term) {
	if rec := l.kept(t); rec != nil {
		rec.effect.Lent = true
	}
}

func (l *log) held(h holding) {
	if h.at.Root != summary.Result && h.value.rooted() && h.value.depth > 0 && h.value.root.place.Index == h.at.Index {
		if prefix, _ := comparePaths(h.value.appendSteps(nil), h.at.Path); prefix && h.value.root.place.Root == h.at.Root {
			return // it stays where it was, as in s.xs = append(s.xs, x)
		}
	}
	if rec := l.kept(h.value); rec != nil {
		rec.effect = rec.effect.Unite(effectOf([]holding{h}))
	}
}

// Asserted notes a type assertion, which may be made in order to release.
func (l *log) Asserted(_ *state, t *term) {
	if l.pkg.onlyBorrows(t.unbox().typ) {
		l.pkg.fields.note(t, fate{asserted: true})
	}
	if rec, exact := l.recordOf(t); exact {
		rec.asserts = true
	}
}

func (l *log) used(t *term) {
	if place := t.object().place; place != nil && place.Root == summary.Param && place.Index < 64 {
		l.uses |= 1 << place.Index
	}
}

// Wrote implements [observer].
func (l *log) Wrote(_ *state, address, value *term) {
	if address = address.unbox(); address.kind == fieldAddr && value.isZero() {
		l.pkg.fields.note(address, fate{cleared: true})
	}
	if value.kind != aggregate {
		l.writes.add(address.name() + address.lastGlobal())
		return
	}
	l.writes.add("")
	for _, e := range value.entries {
		l.writes.add(e.step.Name)
	}
}

// PassedOn notes that code out of sight can assign what t points to, if it is a parameter or an element of one.
func (l *log) PassedOn(t *term) {
	if !t.rooted() || t.depth > 1 {
		return
	}
	if place := inputPlace(t); place != nil && place.Root == summary.Param {
		l.writes.passed |= 1 << place.Index
	}
}

// Inherits implements [observer].
func (l *log) Inherits(writes *writeSet) {
	if writes != nil {
		l.writes.addAll(writes)
	}
}
