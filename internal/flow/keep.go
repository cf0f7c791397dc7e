package flow

import (
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// worthKeeping reports whether it matters where a callee puts v.
func (r *run) worthKeeping(s *state, v *term) bool {
	inner := v.unbox()
	if r.goal.everything {
		return inner.kind != symbol || inner.local || inner.place != nil
	}
	return inner.kind == closure || inner.object().local || s.reaches(v) || s.ob.handle != nil && s.ob.handle.derivesFrom(inner)
}

// keep puts v where a callee's summary says that it is kept.
func (r *run) keep(b branch, c *call, holder summary.Place, v *term) {
	s := b.s
	if holder.Root != summary.Result {
		if root := r.rootOf(c, holder); root != nil {
			r.plant(s, root, holder.Path, v, false)
		}
		return
	}
	if holder.Index >= len(b.results) || s.rangeOf(b.results[holder.Index]).IsZero() || describesOnly(s, c, holder, v) {
		return
	}
	result := b.results[holder.Index]
	if len(holder.Path) == 0 && result != v && cannotBe(v, c.signature().Results().At(holder.Index).Type()) {
		return
	}
	if len(holder.Path) == 0 && !s.reaches(v) && result != v {
		// The result is v only sometimes, or the summary would have said so.
		if r.goal.everything {
			b.results[holder.Index] = oneOf([]*term{result, v})
		}
		return
	}
	s.ob.vague = s.ob.vague || len(holder.Path) == 0 && result != v && r.goal.isOwed()
	b.results[holder.Index] = r.plant(s, result, holder.Path, v, !result.rooted())
}

// staysInside reports whether a callee moves a value within an argument, to where
// nothing new can release it: it is the argument itself, or the new place is sealed.
func staysInside(from, to summary.Place) bool {
	return from.Root == summary.Param && to.Root == summary.Param && from.Index == to.Index &&
		(len(from.Path) == 0 || slices.ContainsFunc(to.Path, func(s summary.Step) bool { return s.Sealed }))
}

// isInSight reports whether a place is reached from its root through at most one pointer.
func isInSight(place summary.Place) bool {
	return !slices.ContainsFunc(place.Path[min(1, len(place.Path)):], func(s summary.Step) bool { return s.Kind == summary.Deref })
}

// describesOnly reports whether a holder is an error that mentions something other than the handle.
func describesOnly(s *state, c *call, holder summary.Place, v *term) bool {
	return len(holder.Path) > 0 && isError(c.signature().Results().At(holder.Index).Type()) && !s.reaches(v)
}

// splitByNil returns b once for each way in which the results that can hold v are nil.
// Putting v in one would otherwise make it an object on every path.
func (r *run) splitByNil(b branch, c *call, e summary.Effect, v *term) []branch {
	branches := []branch{b}
	if b.s.reaches(v) || !r.worthKeeping(b.s, v) {
		return branches
	}
	for _, holder := range e.Holders {
		if holder.Root != summary.Result || holder.Index >= len(b.results) || len(holder.Path) == 0 || describesOnly(b.s, c, holder, v) {
			continue
		}
		result := b.results[holder.Index]
		if isNilable(c.signature().Results().At(holder.Index).Type()) && b.s.admits(result, isFalse) && b.s.admits(result, summary.NonZero()) {
			isNil := b.fork()
			isNil.s.assume(result, isFalse)
			b.s.assume(result, summary.NonZero())
			branches = append(branches, isNil)
		}
	}
	return branches
}

// cannotBe reports whether the interface value v cannot have the concrete type t,
// so that a callee which returns it after an assertion returns something else.
func cannotBe(v *term, t types.Type) bool {
	if types.IsInterface(t) {
		return false
	}
	if v.kind == box {
		return !types.ConvertibleTo(v.dynamic, t)
	}
	return v.typ != nil && types.IsInterface(v.typ) && !isTypeParam(v.typ) && !types.AssignableTo(t, v.typ)
}

// retainsWhatItKeeps reports whether the callee makes a counted handle, and
// is not known to take over this argument: it retains it, or cannot be followed.
func (r *run) retainsWhatItKeeps(c *call, subject *summary.Subject) bool {
	if !slices.ContainsFunc(c.callee.Ops, func(op rules.Op) bool { return op.Role == rules.Acquire && op.Pair.Kind == rules.Refcount }) ||
		r.goal.isOwed() && r.goal.pair.Kind != rules.Refcount {
		return false
	}
	if e := unite(subject.Cases); e.Lent && !e.Escapes && len(e.Holders) == 0 {
		return true
	}
	return slices.ContainsFunc(r.pkg.summaryOf(c.callee).Subjects, func(other summary.Subject) bool {
		return other.Place.Root == subject.Place.Root && other.Place.Index == subject.Place.Index &&
			other.Place.Has(summary.Element) && unite(other.Cases).Delta > 0
	})
}

// isOwnMethod reports whether the subject is the receiver of a method of a
// handle. What its library does with it inside is no hand-over.
func (r *run) isOwnMethod(c *call, subject *summary.Subject) bool {
	return isInReceiver(c, subject.Place) && subject.Place.Depth() == 0 && c.callee.fn == nil && r.pkg.isHandleType(c.callee.sig.Recv().Type())
}

// isInReceiver reports whether a place is the receiver of a call, or a part of it.
func isInReceiver(c *call, place summary.Place) bool {
	return c.isMethod() && place.Root == summary.Param && place.Index == 0
}

// isInnerWorking reports whether a method of another package's wrapper passes
// on the handle that its constructor put in it. Its release stays the caller's job.
func (r *run) isInnerWorking(c *call, subject *summary.Subject, e summary.Effect) bool {
	if r.goal.wrapper == nil || e.Clears || e.Global || c.callee.fn != nil {
		return false
	}
	place := subject.Place
	return isInReceiver(c, place) && place.Depth() > 0 && c.callee.pkg() == r.goal.wrapper.pkg() && r.pkg.hasRelease(c.callee.sig.Recv().Type())
}
