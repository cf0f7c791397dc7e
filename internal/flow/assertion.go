package flow

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// assertionPanic forks the path on which an unchecked assertion fails, and assumes that it does not.
func (r *run) assertionPanic(s *state, instr *ssa.TypeAssert, x, ok *term) {
	// An assertion to the value's own type is the nil check of a method value.
	if instr.Pos().IsValid() && s.admits(ok, isFalse) && r.canUnwind(s) && !types.Identical(instr.X.Type(), instr.AssertedType) {
		cause := r.cause(instr, summary.Assertion)
		cause.Asserts = inputPlace(x)
		// What an acquire yields has the type that its arguments asked for.
		if r.pkg.fromContainer(x) || r.pkg.fromAcquire(x) || r.pkg.isLibraryIdiom(instr) || r.goal.isOwed() && x.kind == wrap && s.reaches(x) || isDiscriminated(instr) {
			cause.Level = rules.Dynamic
		}
		if cause.Level <= r.level {
			r.startUnwinding(s.clone(), instr, summary.Panics, cause)
		}
	}
	s.assume(ok, summary.NonZero())
}

// fromContainer reports whether x was taken from a container that can hold
// only interface values, so that the program knows its type.
func (p *Package) fromContainer(x *term) bool {
	for x.isPath() && x.root != nil {
		if v := x.step.Var(); v != nil {
			return v.Pkg() != p.ssa.Pkg && p.isStandard(v.Pkg())
		}
		x = x.base
	}
	origin, ok := x.origin.(*ssa.Call)
	return ok && p.staticCallee(&origin.Call).rule().Container
}

func (p *Package) fromAcquire(x *term) bool {
	origin, ok := x.origin.(*ssa.Call)
	return x.pinned || ok && p.staticCallee(&origin.Call) != nil && p.staticCallee(&origin.Call).has(rules.Acquire)
}

// isLibraryIdiom reports whether an assertion names a standard type for what the
// standard library gave, as in "l.Addr().(*net.TCPAddr)". Its documentation says when that holds.
func (p *Package) isLibraryIdiom(instr *ssa.TypeAssert) bool {
	to, ok := types.Unalias(pointee(instr.AssertedType)).(*types.Named)
	if !ok || types.IsInterface(to) || to.Obj().Pkg() == p.ssa.Pkg || !p.isStandard(to.Obj().Pkg()) {
		return false
	}
	switch x := instr.X.(type) {
	case *ssa.Call:
		c := p.staticCallee(&x.Call)
		return c != nil && c.obj != nil && p.isStandard(c.obj.Pkg())
	case *ssa.UnOp:
		global, ok := x.X.(*ssa.Global)
		return ok && p.isStandard(global.Pkg.Pkg)
	}
	return false
}

func (r *run) assert(s *state, v *ssa.TypeAssert) *term {
	x := r.value(s, v.X)
	ok := r.hasType(s, x, v.AssertedType)
	if r.pkg.hasRelease(v.AssertedType) {
		r.client.Asserted(s, x)
	}
	if !v.CommaOk {
		r.assertionPanic(s, v, x, ok)
	}
	t := x
	switch {
	case s.rangeOf(ok).IsZero():
		t = r.constant(0)
	case (x.kind == box || x.kind == wrap) && !types.IsInterface(v.AssertedType):
		t = x.base
	case !types.IsInterface(v.AssertedType) && !canHold(v.AssertedType, x.rooted()):
		t = r.fresh(s, v)
	}
	if v.CommaOk {
		return pack([]*term{t, ok})
	}
	return t
}

// hasType returns the term for whether x can be asserted to t.
func (r *run) hasType(s *state, x *term, t types.Type) *term {
	iface, toInterface := t.Underlying().(*types.Interface)
	switch {
	case s.rangeOf(x).IsZero():
		return r.boolean(false)
	case isTypeParam(t):
	case x.kind == box && toInterface:
		return r.boolean(types.Implements(x.dynamic, iface))
	case x.kind == box:
		return r.boolean(types.Identical(x.dynamic, t))
	case x.typeName != "" && x.typeName == types.TypeString(t, nil):
		return r.boolean(true)
	case toInterface && s.ob.handle != nil && s.reaches(x) && r.pkg.hasRelease(t) && iface.NumMethods() == 1:
		return r.boolean(true) // if c, ok := r.(io.Closer); ok
	}
	return x.derive(hasType, &summary.Step{Name: types.TypeString(t, nil)}, nil, 0)
}

// isDiscriminated reports whether an assertion follows a test of what one of
// the value's own methods says, as in "switch v.Kind()" or "switch v.Header().Type".
func isDiscriminated(instr *ssa.TypeAssert) bool {
	for b := instr.Block().Idom(); b != nil; b = b.Idom() {
		branch, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
		if !ok {
			continue
		}
		if test, ok := branch.Cond.(*ssa.BinOp); ok && isConstant(test.Y) {
			if kind, ok := wholeOf(test.X).(*ssa.Call); ok && kind.Call.IsInvoke() && sameLoad(kind.Call.Value, instr.X) {
				return true
			}
		}
	}
	return false
}

// wholeOf returns the value of which v is a field or an element, at any depth.
func wholeOf(v ssa.Value) ssa.Value {
	for {
		switch part := v.(type) {
		case *ssa.UnOp:
			v = part.X
		case *ssa.FieldAddr:
			v = part.X
		case *ssa.Field:
			v = part.X
		case *ssa.IndexAddr:
			v = part.X
		default:
			return v
		}
	}
}

// sameLoad reports whether a and b are one value, or loads of the same variable or field.
func sameLoad(a, b ssa.Value) bool {
	x, ok := a.(*ssa.UnOp)
	y, ok2 := b.(*ssa.UnOp)
	return a == b || ok && ok2 && (x.X == y.X || valueName(x) != "" && valueName(x) == valueName(y))
}
