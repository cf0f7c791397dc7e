package term

import (
	"golang.org/x/tools/go/ssa"
)

// Unbox strips the conversions to an interface and the slicings, which keep a value's identity.
func (t *Term) Unbox() *Term {
	for t.Kind == Box || t.Kind == View {
		t = t.Base
	}
	return t
}

// Identity returns the value that t stands for as a handle: the address of an
// embedded field or of a first element is that of the whole, and a struct whose
// fields were assigned is still the same struct.
func (t *Term) Identity() *Term {
	for {
		switch {
		case t.Kind == Box, t.Kind == View: // io.Closer(f), buf[:n]
		case t.Kind == Aggregate && t.Base.Kind != Constant: // v.flag = true
		case t.Kind == FieldAddr && t.Step.Embedded: // &conn.Mutex
		case t.Kind == ElemAddr && t.Index.IsZero(): // &buf[0]
		default:
			return t
		}
		t = t.Base
	}
}

// Object returns the pointer to the whole object that t points into: p for &p.a[i].b.
func (t *Term) Object() *Term {
	for t.IsAddress() || t.Kind == View || t.Kind == Box {
		t = t.Base
	}
	return t
}

// DerivesFrom reports whether t is ancestor, or an access path from it.
func (t *Term) DerivesFrom(ancestor *Term) bool {
	for ; t != ancestor; t = t.Base {
		if !t.IsPath() && t.Kind != View {
			return false
		}
	}
	return true
}

// Distinct reports whether x and y cannot be the same object: one was made on this
// path, and the other is a second such object or was there before the function began.
func Distinct(x, y *Term) bool {
	switch {
	case x == y:
		return false
	case x.Local:
		return y.Local || y.Rooted()
	}
	return y.Local && x.Rooted()
}

// Alike reports whether a and b are the same path but for indices, or the results of calls
// of the same function. They may then be one handle, as locks[i] and locks[j] may.
func Alike(a, b *Term) bool {
	a, b = a.Identity(), b.Identity()
	switch {
	case a == b:
		return true
	case a.Kind != b.Kind:
		return false
	case a.IsPath():
		return a.Name() == b.Name() && Alike(a.Base, b.Base)
	case a.Local || b.Local:
		return false // a new object is like no other
	}
	return a.Kind == Symbol && sameSource(a.Origin, b.Origin)
}

// sameSource reports whether a and b are calls of one function, or of interface methods with one name.
func sameSource(a, b ssa.Value) bool {
	x, ok := a.(*ssa.Call)
	y, ok2 := b.(*ssa.Call)
	if !ok || !ok2 {
		return false
	}
	if x.Call.IsInvoke() {
		return y.Call.IsInvoke() && x.Call.Method.Name() == y.Call.Method.Name()
	}
	return x.Call.Value == y.Call.Value
}

// AreOtherParts reports whether a and b are the addresses of different fields in one object, as &p.in.mu and &p.out.mu are.
func AreOtherParts(a, b *Term) bool {
	a, b = a.Identity(), b.Identity()
	if a == b || a.Object() != b.Object() {
		return false
	}
	return a.isFieldOfObject() && b.isFieldOfObject()
}

// isFieldOfObject reports whether t is the address of a field, with no index on the way there from its object.
func (t *Term) isFieldOfObject() bool {
	if t.Kind != FieldAddr {
		return false
	}
	for t.Kind == FieldAddr {
		t = t.Base
	}
	return !t.IsAddress()
}
