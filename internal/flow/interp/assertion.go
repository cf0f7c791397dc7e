package interp

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// assertionPanic forks the path on which an unchecked assertion fails, and constrains s to that on which it holds.
func (m *Machine) assertionPanic(s *state.State, instr *ssa.TypeAssert, x, ok *term.Term) {
	// An assertion to the value's own type is the nil check of a method value.
	isWritten := instr.Pos().IsValid() && !types.Identical(instr.X.Type(), instr.AssertedType)
	if isWritten && s.Admits(ok, summary.False) && m.canUnwind(s) {
		if cause := m.Panics.Assertion(s, instr, x); cause.Level <= m.Level {
			m.startUnwinding(s.Clone(), instr, summary.Panics, cause)
		}
	}
	s.Constrain(ok, summary.NonZero())
}

func (m *Machine) assert(s *state.State, v *ssa.TypeAssert) *term.Term {
	x := m.value(s, v.X)
	ok := m.hasType(s, x, v.AssertedType)
	if m.Model.HasRelease(v.AssertedType) {
		m.Client.Asserted(s, x)
	}
	if !v.CommaOk {
		m.assertionPanic(s, v, x, ok)
	}
	t := x
	switch {
	case s.RangeOf(ok).IsZero():
		t = m.Terms.Constant(0)
	case (x.Kind == term.Box || x.Kind == term.Wrap) && !types.IsInterface(v.AssertedType):
		t = x.Base
	case !types.IsInterface(v.AssertedType) && !ir.CanHold(v.AssertedType, x.Rooted()):
		t = m.Fresh(s, v)
	}
	if v.CommaOk {
		return m.Terms.Pack([]*term.Term{t, ok})
	}
	return t
}

// hasType returns the term for whether x can be asserted to t.
func (m *Machine) hasType(s *state.State, x *term.Term, t types.Type) *term.Term {
	iface, toInterface := t.Underlying().(*types.Interface)
	switch {
	case s.RangeOf(x).IsZero():
		return m.Terms.Boolean(false)
	case ir.IsTypeParam(t):
	case x.Kind == term.Box && toInterface:
		return m.Terms.Boolean(types.Implements(x.Dynamic, iface))
	case x.Kind == term.Box:
		return m.Terms.Boolean(types.Identical(x.Dynamic, t))
	case x.TypeName != "" && x.TypeName == types.TypeString(t, nil):
		return m.Terms.Boolean(true)
	case toInterface && asksForRelease(m.Run, s, x, t) && iface.NumMethods() == 1:
		m.Assume(s, assumption.LookupSucceeds)
		return m.Terms.Boolean(true) // if c, ok := r.(io.Closer); ok
	}
	return x.Derive(term.HasType, &summary.Step{Name: types.TypeString(t, nil)}, nil, 0)
}

// asksForRelease reports whether x holds the handle, and the type that it is asserted to has a release.
func asksForRelease(r *state.Run, s *state.State, x *term.Term, t types.Type) bool {
	return s.Reaches(x) && r.Model.HasRelease(t)
}
