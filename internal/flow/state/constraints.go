package state

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Constraint is what a path has learnt of one value.
type Constraint struct {
	Of    *term.Term
	In    summary.Range
	Since int // the length of the path when it was first made
}

// RangeOf returns the values that t can have. An address, a closure and an interface that holds something are not nil.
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
	for i := len(s.Constraints) - 1; i >= 0 && t.IsBound; i-- {
		if s.Constraints[i].Of == t {
			known = s.Constraints[i].In
			break
		}
	}
	switch {
	case t.Kind == term.Length:
		return s.lengthOf(t.Base, known)
	case t.Kind == term.Operation && t.Op == token.AND && t.Index.Kind == term.Constant && t.Index.N >= 0:
		return known.Meet(summary.Range{Lo: 0, Hi: t.Index.N})
	case t.Kind == term.Operation && t.Op == token.REM && t.Index.Kind == term.Constant && t.Index.N > 0:
		rest := summary.Range{Lo: 1 - t.Index.N, Hi: t.Index.N - 1}
		if s.RangeOf(t.Base).Lo >= 0 || t.Type != nil && ir.BasicInfo(t.Type)&types.IsUnsigned != 0 {
			rest.Lo = 0
		}
		return known.Meet(rest)
	case t.Kind == term.Operation && ir.IsComparison(t.Op) && known.IsAny():
		return decide(t.Op, s.RangeOf(t.Base), s.RangeOf(t.Index))
	}
	return known
}

// lengthOf returns what len(t) can be, given the constraint on that term.
func (s *State) lengthOf(t *term.Term, known summary.Range) summary.Range {
	switch {
	case s.HasHandleAsElement(t), t.IsString() && !s.Admits(t, summary.False):
		return known.Meet(summary.AtLeast(1))
	case s.RangeOf(t).IsZero():
		return summary.False
	}
	return known.Meet(summary.AtLeast(0))
}

// decide returns what "x op y" can be.
func decide(op token.Token, x, y summary.Range) summary.Range {
	switch {
	case y.Lo == y.Hi && x.Meet(summary.Satisfying(op, y.Lo)).IsEmpty():
		return summary.False
	case y.Lo == y.Hi && x.Meet(summary.Satisfying(ir.Negated[op], y.Lo)).IsEmpty():
		return summary.True
	case op == token.EQL && x.Meet(y).IsEmpty():
		return summary.False
	case op == token.LSS && x.Lo >= y.Hi:
		return summary.False
	case op == token.LSS && x.Hi < y.Lo:
		return summary.True
	}
	return summary.Range{Lo: 0, Hi: 1}
}

// Admits reports whether t can have a value in the range.
func (s *State) Admits(t *term.Term, in summary.Range) bool { return !s.RangeOf(t).Meet(in).IsEmpty() }

// Constrain records that t is in a range, and what follows for the values that it is made of.
// If that contradicts what is known of t, it reports false and changes nothing.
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
	case (t.Kind == term.HasType || t.Kind == term.Length) && !met.Has(0):
		s.Constrain(t.Base, summary.NonZero()) // nil has no type and no elements
	case t.Kind == term.Length && met.IsZero() && t.Base.IsString():
		s.Constrain(t.Base, summary.False)
	}
	s.setConstraint(t, met)
	if t.Correlation != nil {
		s.correlate(t.Correlation)
	}
	return true
}

// ConstrainReachable records that no pointer on the way to t is nil: a path that has locked s.conn.mu has s.conn.
func (s *State) ConstrainReachable(t *term.Term) {
	for ; t.IsPath(); t = t.Base {
		if t.Kind == term.Deref || t.Kind == term.FieldAddr {
			s.Constrain(t.Base, summary.AtLeast(1))
		}
	}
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
			// This combination is ruled out.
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
	for i := 0; i < len(s.Constraints) && t.IsBound; i++ {
		if s.Constraints[i].Of == t {
			s.Constraints[i].In = in
			return
		}
	}
	s.Constraints, t.IsBound = append(s.Constraints, Constraint{t, in, s.Length}), true
}

// maxTestedBefore bounds the constraints that [State.MarkTestedBefore] protects, since collection
// cannot spare those. An older one may be dropped from a large state, which only opens more paths.
const maxTestedBefore = 8

// MarkTestedBefore protects the latest constraints before an acquire from collection, as they often decide its release too:
//
//	if s.pooled { s.mu.Lock() }
//	...
//	if s.pooled { s.mu.Unlock() }
func (s *State) MarkTestedBefore() {
	for _, c := range s.Constraints[max(0, len(s.Constraints)-maxTestedBefore):] {
		c.Of.TestedBefore = !c.Of.Local
	}
}
