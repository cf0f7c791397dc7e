package effects

import (
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// worthKeeping reports whether it matters where a callee puts v.
func (a *Applier) worthKeeping(s *state.State, v *term.Term) bool {
	inner := v.Unbox()
	if a.Goal.Everything {
		return inner.Kind != term.Symbol || inner.Local || inner.Place != nil
	}
	if inner.Kind == term.Closure || inner.Object().Local {
		return true // it may yet come to hold the handle
	}
	return s.Reaches(v) || s.Ob.Handle != nil && s.Ob.Handle.DerivesFrom(inner)
}

// Keep puts v where a callee's summary says that it is kept: in the memory of an argument, or in one of b's
// results, which it replaces. A result that is nil on this branch keeps nothing.
func (a *Applier) Keep(b state.Branch, c *state.Call, holder summary.Place, v *term.Term) {
	s := b.S
	if holder.Root != summary.Result {
		if root := a.Heap.RootOf(c, holder); root != nil {
			a.StoreAt(s, root, holder.Path, v, false)
		}
		return
	}
	if holder.Index >= len(b.Results) || s.RangeOf(b.Results[holder.Index]).IsZero() || describesOnly(s, c, holder, v) {
		return
	}
	result := b.Results[holder.Index]
	if len(holder.Path) == 0 && result != v && cannotBe(v, c.Signature().Results().At(holder.Index).Type()) {
		return
	}
	if len(holder.Path) == 0 && !s.Reaches(v) && result != v {
		// The result is v only sometimes, or the summary would have said so.
		if a.Goal.Everything {
			b.Results[holder.Index] = a.Terms.OneOf([]*term.Term{result, v})
		}
		return
	}
	if len(holder.Path) == 0 && result != v && a.Goal.IsOwed() {
		a.Assume(s, assumption.SameHandle)
		s.Ob.Vague = true
	}
	b.Results[holder.Index] = a.StoreAt(s, result, holder.Path, v, !result.Rooted())
	if !s.Reaches(v) && a.isKeptElsewhere(c, holder.Index) {
		s.Share(b.Results[holder.Index].Object()) // so what the caller puts in it later is handed over
	}
}

// isKeptElsewhere reports whether a callee keeps a result of its own where others find it, and no rule makes that the caller's.
func (a *Applier) isKeptElsewhere(c *state.Call, i int) bool {
	if c.Callee == nil || c.Callee.Has(rules.Acquire) {
		return false
	}
	results := a.Model.SummaryOf(c.Callee).Results
	return i < len(results) && results[i].Kept
}

// staysInside reports whether a callee moves a value within an argument, to where
// nothing new can release it: it is the argument itself, or the new place is sealed.
func staysInside(from, to summary.Place) bool {
	isOneArgument := from.Root == summary.Param && to.Root == summary.Param && from.Index == to.Index
	return isOneArgument && (len(from.Path) == 0 || slices.ContainsFunc(to.Path, func(s summary.Step) bool { return s.Sealed }))
}

// isInSight reports whether a place is reached from its root through at most one pointer.
func isInSight(place summary.Place) bool {
	return !slices.ContainsFunc(place.Path[min(1, len(place.Path)):], func(s summary.Step) bool { return s.Kind == summary.Deref })
}

// describesOnly reports whether a holder is an error that mentions something other than the handle.
func describesOnly(s *state.State, c *state.Call, holder summary.Place, v *term.Term) bool {
	return len(holder.Path) > 0 && ir.IsError(c.Signature().Results().At(holder.Index).Type()) && !s.Reaches(v)
}

// splitByNil appends b once for each way in which the results that can hold v are nil.
// Putting v in one would otherwise make it an object on every path.
func (a *Applier) splitByNil(branches []state.Branch, b state.Branch, c *state.Call, e summary.Effect, v *term.Term) []state.Branch {
	branches = append(branches, b)
	if len(e.Holders) == 0 || b.S.Reaches(v) || !a.worthKeeping(b.S, v) {
		return branches
	}
	for _, holder := range e.Holders {
		isInsideResult := holder.Root == summary.Result && holder.Index < len(b.Results) && len(holder.Path) > 0
		if !isInsideResult || describesOnly(b.S, c, holder, v) {
			continue
		}
		result := b.Results[holder.Index]
		isNilable := ir.IsNilable(c.Signature().Results().At(holder.Index).Type())
		if isNilable && b.S.Admits(result, summary.False) && b.S.Admits(result, summary.NonZero()) {
			isNil := b.Fork()
			isNil.S.Constrain(result, summary.False)
			b.S.Constrain(result, summary.NonZero())
			branches = append(branches, isNil)
		}
	}
	return branches
}

// cannotBe reports whether the interface value v cannot have the concrete type t,
// so that a callee which returns it after an assertion returns something else.
func cannotBe(v *term.Term, t types.Type) bool {
	if types.IsInterface(t) {
		return false
	}
	if v.Kind == term.Box {
		return !types.ConvertibleTo(v.Dynamic, t)
	}
	isInterface := v.Type != nil && types.IsInterface(v.Type) && !ir.IsTypeParam(v.Type)
	return isInterface && !types.AssignableTo(t, v.Type)
}

// retainsWhatItKeeps reports whether the callee makes a counted handle, and
// is not known to take over this argument: it retains it, or cannot be followed.
func (a *Applier) retainsWhatItKeeps(c *state.Call, subject *summary.Subject) bool {
	makesCounted := slices.ContainsFunc(c.Callee.Ops, func(op rules.Op) bool {
		return op.Role == rules.Acquire && op.Pair.Kind == rules.Refcount
	})
	if !makesCounted || a.Goal.IsOwed() && a.Goal.Pair.Kind != rules.Refcount {
		return false
	}
	if e := summary.Unite(subject.Cases); e.Lent && !e.Escapes && len(e.Holders) == 0 {
		return true
	}
	return slices.ContainsFunc(a.Model.SummaryOf(c.Callee).Subjects, func(other summary.Subject) bool {
		isOneArgument := other.Place.Root == subject.Place.Root && other.Place.Index == subject.Place.Index
		return isOneArgument && other.Place.Has(summary.Element) && summary.Unite(other.Cases).Delta > 0
	})
}

// isOwnMethod reports whether the subject is the receiver of a method of a
// handle. What its library does with it inside is no hand-over.
func (a *Applier) isOwnMethod(c *state.Call, subject *summary.Subject) bool {
	isReceiver := isInReceiver(c, subject.Place) && subject.Place.Depth() == 0
	return isReceiver && c.Callee.Fn == nil && a.Model.IsHandleType(c.Callee.Sig.Recv().Type())
}

// isInReceiver reports whether a place is the receiver of a call, or a part of it.
func isInReceiver(c *state.Call, place summary.Place) bool {
	return c.IsMethod() && place.Root == summary.Param && place.Index == 0
}

// isInnerWorking reports whether a method of another package's wrapper passes
// on the handle that its constructor put in it. Its release stays the caller's job.
func (a *Applier) isInnerWorking(c *state.Call, subject *summary.Subject, e summary.Effect) bool {
	leavesWrapper := e.Clears || e.Global
	if a.Goal.Wrapper == nil || leavesWrapper || c.Callee.Fn != nil {
		return false
	}
	isPartOfReceiver := isInReceiver(c, subject.Place) && subject.Place.Depth() > 0
	return isPartOfReceiver && c.Callee.Pkg() == a.Goal.Wrapper.Pkg() && a.Model.HasRelease(c.Callee.Sig.Recv().Type())
}

// Store writes value at an address. If code out of sight can read it there,
// the value escapes. In the caller's memory it does not: [Applier.Holdings] finds it there.
func (a *Applier) Store(s *state.State, address, value *term.Term) {
	a.Heap.Write(s, address, value)
	s.DropPureResultsAfterStore(address)
	object := address.Object()
	if object.Kind == term.Constant || object.Local && !slices.Contains(s.Shared, object) {
		return
	}
	a.Client.Wrote(s, address, value)
	switch {
	case !object.Rooted():
		a.Escape(s, value, false)
	case object.Root.Place.Root == summary.Global:
		a.Escape(s, value, true)
	}
}

// StoreAt returns t changed so that path leads from it to value. Objects on the
// way are made where there are none; if fresh, also where none is known.
func (a *Applier) StoreAt(s *state.State, t *term.Term, path []summary.Step, value *term.Term, fresh bool) *term.Term {
	if len(path) == 0 {
		return value
	}
	step, rest := &path[0], path[1:]
	switch step.Kind {
	case summary.Wrap:
		inner := a.Terms.Symbol(hash.Mix(t.Shape, 3))
		if t.Kind == term.Wrap {
			// Each holder in it lists the methods that release its own part.
			both := *step
			methods := slices.Concat(step.Methods, t.Step.Methods)
			both.Methods = slices.Compact(slices.SortedFunc(slices.Values(methods), summary.Release.Compare))
			both.Sealed = step.Sealed && t.Step.Sealed
			inner, step = t.Base, &both
			// A literal can capture several values, and only the one with the handle matters.
			if len(rest) == 0 && s.Reaches(t.Base) && !s.Reaches(value) {
				value = t.Base
			} else if len(rest) == 0 && a.Goal.Everything && canUnite(t.Base, value) {
				value = a.Terms.OneOf([]*term.Term{t.Base, value})
			}
		}
		inner = a.StoreAt(s, inner, rest, value, true)
		return a.Terms.New(term.Term{Kind: term.Wrap, Base: inner, Step: step, Shape: t.Shape, TypeName: t.TypeName})
	case summary.Deref:
		// A slice that was nil is taken to have been made by the callee that fills it.
		object := t.Object()
		isFilled := len(rest) > 0 && rest[0].Kind == summary.Element
		wasNil := object.Root != nil && object.Root.WasZero
		isGrown, isUnknown := isFilled && wasNil, fresh && !object.Local
		if object.Kind == term.Constant || isGrown || isUnknown {
			t = s.NewObject(hash.Mix(t.Shape, 4), nil)
		}
		content := a.StoreAt(s, a.Heap.Load(s, t), rest, value, fresh)
		if object := t.Object(); object.Rooted() || object.Local && !slices.Contains(s.Shared, object) {
			a.Store(s, t, content)
		} else {
			a.Escape(s, value, false)
		}
		return t
	case summary.Field:
		inner := a.StoreAt(s, a.Heap.Project(s, t, step, nil), rest, value, fresh)
		return s.With(t, term.Entry{Step: step, Value: inner})
	}
	index := a.Terms.AnyIndex()
	element := a.StoreAt(s, a.Terms.Symbol(hash.Mix(t.Shape, 5)), rest, value, true)
	return s.With(t, term.Entry{Step: step, Index: index, Value: element})
}

// canUnite reports whether two values differ, and a union can stand for both: neither is the address of a field or element.
func canUnite(a, b *term.Term) bool { return a != b && !a.IsAddress() && !b.IsAddress() }

// MayAdopt reports whether a call may see to the release of a local handle that is in argument i. No summary follows one in a field.
// The standard library releases only what it keeps unsealed, or wraps in a local handle of its own.
func (a *Applier) MayAdopt(s *state.State, c *state.Call, i int) bool {
	isStandard := c.Callee != nil && c.Callee.Obj != nil && c.Callee.Fn == nil && a.IR.IsStandard(c.Callee.Pkg())
	if !isStandard || !s.IsHandle(c.Args[i]) {
		return !isStandard && !s.IsHandle(c.Args[i])
	}
	if c.IsMethod() && i == 0 || a.Goal.Pair.Owed == rules.OnFailure {
		return false
	}
	isWrapped := slices.ContainsFunc(c.Callee.Ops, func(op rules.Op) bool { return op.Role == rules.Acquire && op.Pair.Local })
	return isWrapped || slices.ContainsFunc(a.Model.SummaryOf(c.Callee).Subjects, func(subject summary.Subject) bool {
		return subject.Place.Equal(summary.Place{Root: summary.Param, Index: i}) && !subject.Borrowed && len(summary.Unite(subject.Cases).Holders) > 0
	})
}
