package state

import (
	"go/token"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// RangeOf returns the values that t can have.
func (s *State) RangeOf(t *term.Term) summary.Range {
	switch t.Kind {
	case term.Constant:
		return summary.Exactly(t.N)
	case term.Box, term.Wrap, term.Closure, term.FieldAddr, term.ElemAddr:
		return summary.AtLeast(1)
	case term.View:
		return s.RangeOf(t.Base)
	case term.Operation:
		if t.IsTest() {
			return decide(t.Op, s.RangeOf(t.Base), summary.Exactly(t.Index.N))
		}
	}
	known := summary.Any()
	for i := len(s.Constraints) - 1; i >= 0; i-- {
		if s.Constraints[i].Of == t {
			known = s.Constraints[i].In
			break
		}
	}
	switch {
	case t.Kind == term.Length && (s.HasHandleAsElement(t.Base) || t.Base.IsString() && !s.Admits(t.Base, summary.False)):
		return known.Meet(summary.AtLeast(1))
	case t.Kind == term.Length && s.RangeOf(t.Base).IsZero():
		return summary.False
	case t.Kind == term.Length:
		return known.Meet(summary.AtLeast(0))
	case t.Kind == term.Operation && ir.IsComparison(t.Op) && known.IsAny():
		return decide(t.Op, s.RangeOf(t.Base), s.RangeOf(t.Index))
	}
	return known
}

// decide returns what "x op y" can be.
func decide(op token.Token, x, y summary.Range) summary.Range {
	switch {
	case y.Lo == y.Hi && x.Meet(summary.Satisfying(op, y.Lo)).IsEmpty():
		return summary.False
	case y.Lo == y.Hi && x.Meet(summary.Satisfying(ir.Negated[op], y.Lo)).IsEmpty():
		return summary.True
	case op == token.EQL && x.Meet(y).IsEmpty(), op == token.LSS && x.Lo >= y.Hi:
		return summary.False
	case op == token.LSS && x.Hi < y.Lo:
		return summary.True
	}
	return summary.Range{Lo: 0, Hi: 1}
}

func (s *State) Admits(t *term.Term, in summary.Range) bool { return !s.RangeOf(t).Meet(in).IsEmpty() }

// Constrain records that t is in a range. If that contradicts what is known, it
// reports false and changes nothing.
func (s *State) Constrain(t *term.Term, in summary.Range) bool {
	known := s.RangeOf(t)
	met := known.Meet(in)
	if met.IsEmpty() {
		return false
	}
	if met.Equal(known) {
		return true
	}
	switch {
	case t.Kind == term.View:
		return s.Constrain(t.Base, in)
	case t.IsTest() && met.IsZero():
		return s.Constrain(t.Base, summary.Satisfying(ir.Negated[t.Op], t.Index.N))
	case t.IsTest():
		return s.Constrain(t.Base, summary.Satisfying(t.Op, t.Index.N))
	case t.Kind == term.Operation && t.Op == token.EQL && !met.Has(0):
		// Equal values share what is known of either: err == io.EOF.
		s.Constrain(t.Base, s.RangeOf(t.Index))
		s.Constrain(t.Index, s.RangeOf(t.Base))
	case t.Kind == term.HasType && !met.Has(0), t.Kind == term.Length && !met.Has(0):
		s.Constrain(t.Base, summary.NonZero())
	case t.Kind == term.Length && met.IsZero() && t.Base.IsString():
		s.Constrain(t.Base, summary.False)
	}
	s.setConstraint(t, met)
	if t.Correlation != nil {
		s.correlate(t.Correlation)
	}
	return true
}

// Overrule records that t is in a range, in place of what is known of the value that it tests.
func (s *State) Overrule(t *term.Term, in summary.Range) {
	tested := t.Tested()
	s.Constraints = slices.DeleteFunc(s.Constraints, func(f Constraint) bool { return f.Of == tested })
	s.Constrain(t, in)
}

// correlate narrows the results of a call to the combinations that are still possible.
func (s *State) correlate(call *term.Correlation) {
	var joined summary.Guard
	possible := false
	for _, guard := range call.Guards {
		switch {
		case slices.ContainsFunc(guard, func(c summary.Cond) bool { return !s.Admits(call.Results[c.Index], c.Range) }):
		case possible:
			joined = joined.Join(guard)
		default:
			joined, possible = guard, true
		}
	}
	for _, c := range joined {
		s.Constrain(call.Results[c.Index], c.Range)
	}
}

func (s *State) setConstraint(t *term.Term, in summary.Range) {
	for i := range s.Constraints {
		if s.Constraints[i].Of == t {
			s.Constraints[i].In = in
			return
		}
	}
	s.Constraints = append(s.Constraints, Constraint{t, in, s.Length})
}

// CombinesSuccesses reports whether a call makes one error of a list in which all are nil, the acquire's among them.
func (s *State) CombinesSuccesses(c *Call) bool {
	if s.Ob.Count == 0 || len(c.Args) != 1 || ir.ErrorIndex(c.Signature()) != 0 {
		return false
	}
	t := c.Args[0]
	list := s.Content(t.Unbox())
	if t.Kind != term.View || list == nil || t.Size == nil || t.Size.N != int64(len(list.Entries)) {
		return false
	}
	return slices.ContainsFunc(list.Entries, func(e term.Entry) bool { return e.Value.FromAcquire && e.Value.Type != nil && ir.IsError(e.Value.Type) }) &&
		!slices.ContainsFunc(list.Entries, func(e term.Entry) bool { return !s.RangeOf(e.Value).IsZero() })
}
