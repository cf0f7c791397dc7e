package scan

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// standInDepth is the depth of the place that stands for a value which is too deep to be named, so that many such
// values share one use. Callers cannot tell which of the values under it was meant.
const standInDepth = 2

// useOf returns the use of t, or nil if a caller cannot reach t. If t lies
// too deep, it is that of a value on the way, and exact is false.
func (sc *Scanner) useOf(t *term.Term) (use *InputUse, exact bool) {
	return sc.useWithin(t, summary.MaxDepth)
}

// useWithin is useOf with another bound on the depth.
func (sc *Scanner) useWithin(t *term.Term, depth int) (use *InputUse, exact bool) {
	if t = t.Unbox(); sc.byTerm[t] != nil {
		use = sc.byTerm[t]
		use.Type = cmp.Or(use.Type, t.Type)
		return use, true
	}
	if !t.Rooted() {
		return nil, false
	}
	place := t.PlaceIn(sc.room[:])
	exact = place.Depth() <= depth
	if !exact {
		for place.Depth() > standInDepth {
			place.Path = place.Path[:len(place.Path)-1]
		}
		place.Address = false
	}
	name := place.String()
	if use = sc.byPlace[name]; use == nil {
		place.Path = append([]summary.Step(nil), place.Path...)
		use = &InputUse{Place: place}
		sc.byPlace[name] = use
		sc.Inputs = append(sc.Inputs, use)
	}
	if exact {
		sc.byTerm[t], use.Type = use, cmp.Or(use.Type, t.Type)
	}
	return use, exact
}

func (sc *Scanner) lock(t *term.Term) *model.LockUse {
	name := sc.LockOf(t)
	if sc.Locks[name] == nil {
		sc.Locks[name] = &model.LockUse{Acquires: map[ssa.Instruction]bool{}, Releases: map[ssa.Instruction]summary.Release{}}
	}
	return sc.Locks[name]
}

// Released notes a release of t: for the field that it is in, for the lock that it may be, and for callers if they can name it.
func (sc *Scanner) Released(s *state.State, c *state.Call, t *term.Term, key summary.Release, guess assumption.Set) {
	if stored := s.Stored(t); key.Kind == summary.ByMethod && term.IsVariable(t) && stored != nil {
		t = stored.Identity() // a method of a parameter that is passed by value
	}
	if t = t.Unbox(); t.Kind == term.ElemAddr && t.Index.IsZero() {
		t = t.Base
	}
	sc.Owners.Fields.Note(t, owner.FieldUse{Release: key})
	sc.lock(t).Releases[c.Instr] = key
	isReal := sc.Model.IsRealRelease(key) && key != summary.Call && !t.IsAddress()
	depth := summary.MaxDepth
	if isReal {
		depth = summary.MaxHandleDepth
	}
	use, exact := sc.useWithin(t, depth)
	switch {
	case use == nil && isReal && t.Root != nil && t.Root.CutFrom != nil:
		sc.Unseen(t.Root.CutFrom) // it is further down a list or tree than a path is followed
	case use == nil:
	case !sc.Model.IsRealRelease(key) && (use.Place.Root == summary.Global || !ir.CanHold(t.Type, false)):
		// It is only shaped like a release, and of nothing that a caller would owe.
	case key == summary.Call && use.Place.Root == summary.Global:
		// Calling a hook, as in now(), ends nothing.
	case !exact:
		use.Effect.Unseen = use.Effect.Unseen || isReal
	default:
		use.ReleasedAt = ir.AppendNew(ir.AppendNew(use.ReleasedAt, c.Instr), s.Outermost(c.Instr))
		if !slices.Contains(use.Releases, key) {
			use.Releases = append(use.Releases, key)
		}
		if guess == 0 {
			use.Surely = ir.AppendNew(use.Surely, key)
		}
		if len(use.Retains) == 0 || s.BalanceOf(t, "") <= 0 {
			use.Uneven = true
		} else {
			s.Adjust(t, "", -1)
		}
	}
}

// noteBalances notes the counts that a path leaves behind.
func (sc *Scanner) noteBalances(s *state.State) {
	for _, b := range s.Balances {
		if b.Count == 0 {
			continue
		}
		if use, _ := sc.useOf(b.Named); use != nil {
			use.Uneven = true
		}
	}
}

// Retained notes a lock or retain of t, and counts it, so that a release which only undoes it is told from one that ends it.
func (sc *Scanner) Retained(s *state.State, c *state.Call, t *term.Term, key summary.Release) {
	sc.lock(t).Acquires[c.Instr] = true
	if use, exact := sc.useOf(t); exact {
		s.Adjust(t, "", 1)
		if !slices.Contains(use.Retains, key) {
			use.Retains = append(use.Retains, key)
		}
	}
}

// matters reports whether it can matter to a caller where t goes.
func matters(t *term.Term) bool {
	canBeNamed := t.IsPath() || t.Place != nil
	if !canBeNamed || !ir.CanHold(t.Type, t.Depth == 0 || t.IsDescriptor) {
		return false
	}
	return t.Kind != term.FieldAddr || ir.CanHold(ir.PointeeOf(t.Type), false) // &s.count leads to no handle
}

// kept notes that t goes somewhere, and returns its use if a caller must know.
func (sc *Scanner) kept(t *term.Term) *InputUse {
	if !matters(t) {
		return nil
	}
	if !sc.noted[t] && !sc.Model.OnlyBorrows(t.Type) {
		sc.noted[t] = true
		sc.Owners.Fields.Note(t, owner.FieldUse{})
	}
	if t.Rooted() && t.Root.Place.Root == summary.Global {
		return nil
	}
	use, exact := sc.useOf(t)
	if !exact {
		return nil
	}
	return use
}

// Escaped notes that t is handed over to something out of sight, which may be a global.
func (sc *Scanner) Escaped(t *term.Term, global bool) {
	if use := sc.kept(t); use != nil {
		use.Effect.Escapes, use.Effect.Global = true, use.Effect.Global || global
	}
}

// Unseen notes that a bound hides what becomes of t.
func (sc *Scanner) Unseen(t *term.Term) {
	if use := sc.kept(t); use != nil {
		use.Effect.Unseen = true
	}
}

// Lent notes that t is given to a call that cannot be resolved.
func (sc *Scanner) Lent(t *term.Term) {
	if use := sc.kept(t); use != nil {
		use.Effect.Lent, use.IsDescriptor = true, use.IsDescriptor || t.IsDescriptor
	}
}

// held notes where an input is kept as the function ends.
func (sc *Scanner) held(h effects.Holding) {
	if sc.staysInPlace(h) {
		return
	}
	use := sc.kept(h.Value)
	if use == nil && h.IsLock {
		use, _ = sc.useOf(h.Value)
	}
	if use != nil {
		use.Effect = use.Effect.Unite(effects.EffectOf([]effects.Holding{h}))
	}
}

// staysInPlace reports whether a part of an input is held under the place that it came from, as in s.xs = append(s.xs, x).
func (sc *Scanner) staysInPlace(h effects.Holding) bool {
	if h.At.Root == summary.Result || !h.Value.Rooted() || h.Value.Depth == 0 {
		return false
	}
	if from := h.Value.Root.Place; from.Root != h.At.Root || from.Index != h.At.Index {
		return false
	}
	prefix, _ := summary.ComparePaths(h.Value.AppendSteps(sc.room[:0]), h.At.Path)
	return prefix
}

// Asserted notes a type assertion, which may be made in order to release.
func (sc *Scanner) Asserted(_ *state.State, t *term.Term) {
	if sc.Model.OnlyBorrows(t.Unbox().Type) {
		sc.Owners.Fields.Note(t, owner.FieldUse{Asserted: true})
	}
	if use, exact := sc.useOf(t); exact {
		use.Asserts = true
	}
}

// Wrote notes that the package clears a field.
func (sc *Scanner) Wrote(_ *state.State, address, value *term.Term) {
	if address = address.Unbox(); address.Kind == term.FieldAddr && value.IsZero() {
		sc.Owners.Fields.Note(address, owner.FieldUse{Cleared: true})
	}
}
