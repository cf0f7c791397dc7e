package interp

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

func (m *Machine) binary(s *state.State, v *ssa.BinOp) *term.Term {
	x, y := m.value(s, v.X), m.value(s, v.Y)
	info := ir.BasicInfo(v.X.Type())
	areConstant, isBitsOrRest := x.Kind == term.Constant && y.Kind == term.Constant, v.Op == token.AND || v.Op == token.REM
	switch {
	case ir.IsComparison(v.Op) && isOpaque(info, v.Op):
		// Nothing is known of the answer, but that it is the same if it is asked again.
		if limit, ok := v.Y.(*ssa.Const); ok {
			y = m.Terms.Opaque(limit)
		}
		if x.Kind != term.Constant && y.Kind != term.Constant && !ir.IsConstant(v.X) {
			return x.Derive(term.Operation, nil, y, v.Op)
		}
	case info&(types.IsFloat|types.IsComplex) != 0:
	case v.Op == token.EQL || v.Op == token.NEQ:
		if x.Kind != term.Aggregate && y.Kind != term.Aggregate {
			return m.Terms.Compare(v.Op, x, y)
		}
	case info&types.IsInteger == 0:
	case ir.IsComparison(v.Op):
		return m.Terms.Compare(v.Op, x, y)
	case v.Op == token.ADD && ir.IsKind(v.Type(), types.Uintptr) && term.IsAddressValue(x):
		return term.AddressOf(x.Object(), term.ElementStep, m.Terms.AnyIndex())
	case v.Op == token.ADD && areConstant && x.N == -1:
		return m.Terms.Constant(y.N - 1) // the first turn of a range loop
	case v.Op == token.ADD && areConstant && isInShortLoop(v, x.N):
		return m.Terms.Constant(x.N + y.N)
	case !isBitsOrRest && ir.IsOnlyCompared(v, 0):
		if x.Kind == term.Constant && (v.Op == token.ADD || v.Op == token.MUL) {
			x, y = y, x
		}
		if x.Kind != term.Constant {
			return x.Derive(term.Operation, nil, y, v.Op) // the same test may be written again
		}
	case v.Op == token.ADD && y.Kind == term.Constant && y.N > 0:
		// Only the sign of a counter is kept, so that loops converge.
		t := m.Fresh(s, v)
		if lo := s.RangeOf(x).Lo; lo >= -1 {
			s.Constrain(t, summary.AtLeast(min(lo, 0)+1))
		}
		return t
	case v.Op == token.AND && areConstant:
		return m.Terms.Constant(x.N & y.N)
	case isBitsOrRest && x.Kind != term.Constant:
		return x.Derive(term.Operation, nil, y, v.Op)
	}
	return m.Fresh(s, v)
}

// isInShortLoop reports whether v steps the counter, at n, of a loop that is followed turn by turn.
func isInShortLoop(v *ssa.BinOp, n int64) bool { return n >= 0 && n < ir.ShortLoopBound(v) }

// isOpaque reports whether ranges of integers cannot describe a comparison: it is of floats, or orders strings.
func isOpaque(operands types.BasicInfo, op token.Token) bool {
	ordersStrings := operands&types.IsString != 0 && op != token.EQL && op != token.NEQ
	return operands&(types.IsFloat|types.IsComplex) != 0 || ordersStrings
}

// convert returns an integer or pointer as another type. It is the same value, which keeps a handle's identity,
// unless it is put in order with others and the new type may not hold it: uint(n) > limit is true for a negative n.
func (m *Machine) convert(s *state.State, v *ssa.Convert) *term.Term {
	x := m.value(s, v.X)
	if !ir.IsInteger(v.Type()) || !ir.IsInteger(v.X.Type()) || !ir.IsOnlyOrdered(v) {
		return x
	}
	if known := s.RangeOf(x).Meet(ir.RangeOfType(v.X.Type())); known.Meet(ir.RangeOfType(v.Type())).Equal(known) {
		return x
	}
	if x.Kind == term.Constant {
		return m.Fresh(s, v)
	}
	return x.Derive(term.Operation, nil, m.Terms.Constant(int64(v.Type().Underlying().(*types.Basic).Kind())), token.TYPE)
}
