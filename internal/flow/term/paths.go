package term

import (
	"go/types"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// IsAddressValue reports whether a uintptr was made from a pointer.
func IsAddressValue(t *Term) bool {
	return t.Object().Local || t.Kind == ElemAddr || t.Kind != Constant && t.Type != nil && ir.IsNilable(t.Type)
}

// Signalled returns the term for whether the path has received from a channel that t gave out.
func Signalled(t *Term) *Term {
	if t = t.Unbox(); t.Kind == Constant {
		return t
	}
	return t.Derive(HasType, signalStep, nil, 0)
}

var signalStep = &summary.Step{Name: "<-"}

func (t *Term) OriginType() types.Type {
	if t.Origin == nil {
		return types.Typ[types.Invalid]
	}
	return t.Origin.Type()
}

func (t *Term) LastGlobal() string {
	if t.Place != nil {
		return t.Place.Global
	}
	return ""
}

// AddressOfPath returns where t was loaded from, and the name under which a write to it is listed.
func AddressOfPath(t *Term) (address *Term, name string) {
	switch t.Kind {
	case Deref:
		return t.Base, t.Base.LastGlobal()
	case Field, Element:
		if outer, _ := AddressOfPath(t.Base); outer != nil {
			return AddressOf(outer, t.Step, t.Index), t.Step.Name
		}
	}
	return nil, ""
}

// IsSealed reports whether the wrap t can neither release nor give out what it holds.
func (t *Term) IsSealed() bool { return t.Step.Sealed }

// RestOf returns what a struct or array is where it has no entry.
func RestOf(t *Term) *Term {
	if t.Kind == Aggregate {
		return t.Base
	}
	return t
}

func AddressOf(pointer *Term, step *summary.Step, index *Term) *Term {
	if pointer = pointer.Unbox(); pointer.Kind == Wrap {
		pointer = pointer.Base
	}
	switch {
	case pointer.Kind == Constant:
		return pointer
	case pointer.Kind == Union:
		return pointer.Each(func(part *Term) *Term { return AddressOf(part, step, index) })
	case step.Kind == summary.Field:
		return pointer.Derive(FieldAddr, step, nil, 0)
	}
	return pointer.Derive(ElemAddr, step, index, 0)
}

// AnyIndex returns an index that may be any other.
func AnyIndex() *Term { return NewSymbol(2) }

// InputPlace names t if it is a parameter or captured variable, or an element of one.
func InputPlace(t *Term) *summary.Place {
	place, ok := t.ToPlace()
	if !ok || place.Root == summary.Global || place.Has(summary.Field) || place.Depth() > 2 {
		return nil
	}
	return &place
}

// IsVariable reports whether t is the address of a local variable.
func IsVariable(t *Term) bool { return t.Identity().Local && ir.IsAlloc(t.Identity().Origin) }

func Pack(results []*Term) *Term {
	if len(results) == 1 {
		return results[0]
	}
	return &Term{Kind: Tuple, Parts: results}
}

// AreOtherParts reports whether a and b are the addresses of different fields in one object, as &p.in.mu and &p.out.mu are.
func AreOtherParts(a, b *Term) bool {
	a, b = a.Identity(), b.Identity()
	isField := func(t *Term) bool {
		for t.Kind == FieldAddr {
			t = t.Base
		}
		return !t.IsAddress()
	}
	return a != b && a.Kind == FieldAddr && b.Kind == FieldAddr && a.Object() == b.Object() && isField(a) && isField(b)
}
