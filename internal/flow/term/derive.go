package term

import (
	"go/token"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// The steps that are no field. Nothing may change them.
var (
	// DerefStep goes from a pointer, slice or map to what it refers to.
	DerefStep = &summary.Step{Kind: summary.Deref}
	// ElementStep goes to an element.
	ElementStep = &summary.Step{Kind: summary.Element}
	// KeyStep goes to a key of a map, which can hold a handle too: open[f] = true.
	KeyStep = &summary.Step{Kind: summary.Element, Name: "key"}

	signalStep = &summary.Step{Name: "<-"}
)

// maxLinks bounds the steps and operations in a derived term, so that a loop cannot grow one
// for ever. Past it a value is no longer known to come from its root, so callers cannot name it.
const maxLinks = 20

// Derive returns the one term of that kind, step, index and operator on t. Steps are told apart by name.
// It does not look at memory, or through boxes and unions.
func (t *Term) Derive(kind Kind, step *summary.Step, index *Term, op token.Token) *Term {
	name := ""
	if step != nil {
		name = step.Name
	}
	for _, d := range t.Derived {
		isSameForm := d.Kind == kind && d.Op == op
		if !isSameForm || d.Index != index || d.Step != step && d.Name() != name {
			continue
		}
		if step != nil && d.Step.Var() == nil && step.Var() != nil {
			d.Step = step // a step that came from a fact has only the field's name
		}
		return d
	}
	if (kind == Deref || kind == Operation) && t.isRecursive() {
		// A walk along a list or tree starts afresh, so that loops converge.
		if t.cut == nil {
			t.cut = t.table.Symbol(hash.Mix(13, hash.String(t.Name())))
			t.cut.CutFrom = t
		}
		return t.cut.Derive(kind, step, index, op)
	}
	d := t.table.blank()
	d.Kind, d.Base, d.Step, d.Index, d.Op, d.Root, d.Depth = kind, t, step, index, op, t.Root, t.Depth
	d.Shape = hash.Mix(hash.Mix(t.Shape, uint64(kind)), hash.String(name))
	switch kind {
	case Field, Element, FieldAddr, ElemAddr:
		d.Depth++
		if kind == Field && step.Var() != nil {
			d.Type = step.Var().Type()
		}
	case Operation:
		d.Shape = hash.Mix(d.Shape, index.Shape+uint64(op))
	}
	t.Derived = append(t.Derived, d)
	return d
}

// isRecursive reports whether t's path has come round to a field that it has been through, as n.next.next has, or is very long.
func (t *Term) isRecursive() bool {
	links := 0
	for above := t.Base; above != nil && (above.IsPath() || above.Kind == Operation); above = above.Base {
		links++
		if links > maxLinks || areSameField(t, above) {
			return true
		}
	}
	return false
}

func areSameField(a, b *Term) bool {
	if a.Kind != Field || b.Kind != Field {
		return false
	}
	return a.Step.Var() != nil && a.Step.Var() == b.Step.Var()
}

// AddressOf returns the address of a field or element of what pointer refers to. The index is nil for a field.
// A constant pointer is returned as it is, so that a store through nil changes nothing.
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

// AddressOfPath returns where t was loaded from, and the name under which a [summary.Writes] lists a write there.
// The address is nil if t is no load.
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

// Signalled returns the term for whether the path has received from a channel that t gave out. It joins the two lines of
//
//	<-ctx.Done()
//	return ctx.Err() // not nil
func Signalled(t *Term) *Term {
	if t = t.Unbox(); t.Kind == Constant {
		return t
	}
	return t.Derive(HasType, signalStep, nil, 0)
}
