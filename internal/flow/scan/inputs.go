package scan

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Scanner collects what any path of a function does to values that it did not
// make. It finds the subjects that are worth a run of their own, and feeds the
// package's record of what becomes of each field.
type Scanner struct {
	Assumed assumption.Set // the guesses that the exits rest on
	interp.Defaults
	*interp.Machine
	Inputs []*InputUse
	Uses   uint64
	Writes summary.Writes
	Locks  map[model.LockID]*model.LockUse // by the field or global that names the lock

	byPlace map[string]*InputUse
	byTerm  map[*term.Term]*InputUse
	noted   map[*term.Term]bool // the package's record knows that it is handed on
}

// A InputUse is what happens to the value at one place.
type InputUse struct {
	Place         summary.Place
	Type          types.Type
	Releases      []summary.Release // keys
	Retains       []summary.Release // keys
	ReleasedAt    []ssa.Instruction // the calls that release it, and those of the function itself that lead to them
	Asserts       bool
	ReleasesFirst bool           // on some path before it is acquired
	Uneven        bool           // on some path the count goes below zero, or is not zero at a return
	Effect        summary.Effect // without the counts
}

// Run runs fn with no handle. The machine of the result is that of the round which counts.
func Run(e *interp.Engine, fn *ssa.Function) *Scanner {
	l := &Scanner{byPlace: map[string]*InputUse{}, Locks: map[model.LockID]*model.LockUse{}}
	l.Machine = e.Refine(nil, merge.NewTracking(e.Model, fn, true), interp.SummaryRounds, func(tracked *merge.Tracking, _ *interp.Machine) *interp.Machine {
		l.Machine = e.NewMachine(fn, state.Goal{Everything: true}, e.SummaryLevel(), tracked)
		l.byTerm, l.noted = map[*term.Term]*InputUse{}, map[*term.Term]bool{}
		l.Begin(l, fn.Blocks[0], 0)
		return l.Machine
	})
	return l
}

// recordOf returns the record for t, or nil if a caller cannot reach t. If t lies
// too deep, it is that of a value on the way, and exact is false.
func (l *Scanner) recordOf(t *term.Term) (rec *InputUse, exact bool) {
	return l.recordWithin(t, summary.MaxDepth)
}

func (l *Scanner) recordWithin(t *term.Term, depth int) (rec *InputUse, exact bool) {
	if t = t.Unbox(); l.byTerm[t] != nil {
		rec = l.byTerm[t]
		rec.Type = cmp.Or(rec.Type, t.Type)
		return rec, true
	}
	place, ok := t.ToPlace()
	if !ok {
		return nil, false
	}
	exact = place.Depth() <= depth
	if !exact {
		for place.Depth() > 2 {
			place.Path = place.Path[:len(place.Path)-1]
		}
		place.Address = false
	}
	name := place.String()
	if rec = l.byPlace[name]; rec == nil {
		rec = &InputUse{Place: place}
		l.byPlace[name] = rec
		l.Inputs = append(l.Inputs, rec)
	}
	if exact {
		l.byTerm[t], rec.Type = rec, cmp.Or(rec.Type, t.Type)
	}
	return rec, exact
}

func (l *Scanner) lock(t *term.Term) *model.LockUse {
	name := l.LockOf(t)
	if l.Locks[name] == nil {
		l.Locks[name] = &model.LockUse{Acquires: map[ssa.Instruction]bool{}, Releases: map[ssa.Instruction]summary.Release{}}
	}
	return l.Locks[name]
}

// Released implements [observer].
func (l *Scanner) Released(s *state.State, c *state.Call, t *term.Term, key summary.Release) {
	if stored := s.Stored(t); key.Kind == summary.ByMethod && term.IsVariable(t) && stored != nil {
		t = stored.Identity() // a method of a parameter that is passed by value
	}
	if t = t.Unbox(); t.Kind == term.ElemAddr && t.Index.IsZero() {
		t = t.Base
	}
	l.Owners.Fields.Note(t, owner.FieldUse{Release: key})
	l.lock(t).Releases[c.Instr] = key
	isReal := l.Model.IsRealRelease(key) && key != summary.Call && !t.IsAddress()
	depth := summary.MaxDepth
	if isReal {
		depth = summary.MaxHandleDepth
	}
	rec, exact := l.recordWithin(t, depth)
	switch {
	case rec == nil:
	case !l.Model.IsRealRelease(key) && (rec.Place.Root == summary.Global || !ir.CanHold(t.Type, false)):
	case key == summary.Call && rec.Place.Root == summary.Global:
	case !exact:
		rec.Effect.Unseen = rec.Effect.Unseen || isReal
	default:
		rec.ReleasedAt = ir.AppendNew(ir.AppendNew(rec.ReleasedAt, c.Instr), s.Outermost(c.Instr))
		if !slices.Contains(rec.Releases, key) {
			rec.Releases = append(rec.Releases, key)
		}
		if len(rec.Retains) == 0 || s.BalanceOf(t, "") <= 0 {
			rec.Uneven = true
		} else {
			s.Adjust(t, "", -1)
		}
	}
}

// noteBalances notes the counts that a path leaves behind.
func (l *Scanner) noteBalances(s *state.State) {
	for _, b := range s.Balances {
		if b.Count == 0 {
			continue
		}
		if rec, _ := l.recordOf(b.Named); rec != nil {
			rec.Uneven = true
		}
	}
}

// Retained implements [observer].
func (l *Scanner) Retained(s *state.State, c *state.Call, t *term.Term, key summary.Release) {
	l.lock(t).Acquires[c.Instr] = true
	if rec, exact := l.recordOf(t); exact {
		s.Adjust(t, "", 1)
		if !slices.Contains(rec.Retains, key) {
			rec.Retains = append(rec.Retains, key)
		}
	}
}

// matters reports whether it can matter to a caller where t goes.
func matters(t *term.Term) bool {
	return (t.IsPath() || t.Place != nil) && ir.CanHold(t.Type, t.Depth == 0) && (t.Kind != term.FieldAddr || ir.CanHold(ir.PointeeOf(t.Type), false))
}

// kept notes that t goes somewhere, and returns its record if a caller must know.
func (l *Scanner) kept(t *term.Term) *InputUse {
	if !matters(t) {
		return nil
	}
	if !l.noted[t] && !l.Model.OnlyBorrows(t.Type) {
		l.noted[t] = true
		l.Owners.Fields.Note(t, owner.FieldUse{})
	}
	if t.Rooted() && t.Root.Place.Root == summary.Global {
		return nil
	}
	rec, exact := l.recordOf(t)
	if !exact {
		return nil
	}
	return rec
}

// Escaped implements [observer].
func (l *Scanner) Escaped(t *term.Term, global bool) {
	if rec := l.kept(t); rec != nil {
		rec.Effect.Escapes, rec.Effect.Global = true, rec.Effect.Global || global
	}
}

// Unseen implements [state.Observer].
func (l *Scanner) Unseen(t *term.Term) {
	if rec := l.kept(t); rec != nil {
		rec.Effect.Unseen = true
	}
}

// Lent implements [observer].
func (l *Scanner) Lent(t *term.Term) {
	if rec := l.kept(t); rec != nil {
		rec.Effect.Lent = true
	}
}

func (l *Scanner) held(h effects.Holding) {
	if h.At.Root != summary.Result && h.Value.Rooted() && h.Value.Depth > 0 && h.Value.Root.Place.Index == h.At.Index {
		if prefix, _ := summary.ComparePaths(h.Value.AppendSteps(nil), h.At.Path); prefix && h.Value.Root.Place.Root == h.At.Root {
			return // it stays where it was, as in s.xs = append(s.xs, x)
		}
	}
	if rec := l.kept(h.Value); rec != nil {
		rec.Effect = rec.Effect.Unite(effects.EffectOf([]effects.Holding{h}))
	}
}

// Asserted notes a type assertion, which may be made in order to release.
func (l *Scanner) Asserted(_ *state.State, t *term.Term) {
	if l.Model.OnlyBorrows(t.Unbox().Type) {
		l.Owners.Fields.Note(t, owner.FieldUse{Asserted: true})
	}
	if rec, exact := l.recordOf(t); exact {
		rec.Asserts = true
	}
}

func (l *Scanner) used(t *term.Term) {
	if place := t.Object().Place; place != nil && place.Root == summary.Param && place.Index < 64 {
		l.Uses |= 1 << place.Index
	}
}

// Wrote implements [observer].
func (l *Scanner) Wrote(_ *state.State, address, value *term.Term) {
	if address = address.Unbox(); address.Kind == term.FieldAddr && value.IsZero() {
		l.Owners.Fields.Note(address, owner.FieldUse{Cleared: true})
	}
	if name := address.Object().LastGlobal(); name != "" && token.IsExported(name[strings.LastIndexByte(name, '.')+1:]) {
		l.Writes.AddGlobals(name)
	}
	if value.Kind != term.Aggregate {
		l.Writes.Add(address.Name() + address.LastGlobal())
		return
	}
	l.Writes.Add("")
	for _, e := range value.Entries {
		l.Writes.Add(e.Step.Name)
	}
}

// PassedOn notes that code out of sight can assign what t points to, if it is a parameter or an element of one.
func (l *Scanner) PassedOn(t *term.Term) {
	if !t.Rooted() || t.Depth > 1 {
		return
	}
	if place := term.InputPlace(t); place != nil && place.Root == summary.Param {
		l.Writes.Passed |= 1 << place.Index
	}
}

// Inherits implements [observer].
func (l *Scanner) Inherits(writes *summary.Writes) {
	if writes != nil {
		l.Writes.AddAll(writes)
	}
}
