package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

func (r *run) binary(s *state, v *ssa.BinOp) *term {
	x, y := r.value(s, v.X), r.value(s, v.Y)
	info := basicInfo(v.X.Type())
	switch {
	case info&(types.IsFloat|types.IsComplex) != 0:
	case v.Op == token.EQL || v.Op == token.NEQ:
		if x.kind != aggregate && y.kind != aggregate {
			return r.compare(v.Op, x, y)
		}
	case info&types.IsInteger == 0:
	case isComparison(v.Op):
		return r.compare(v.Op, x, y)
	case v.Op == token.ADD && isKind(v.Type(), types.Uintptr) && isAddressValue(x):
		return addressOf(x.object(), elementStep, anyIndex())
	case v.Op == token.ADD && x.kind == constant && x.n == -1 && y.kind == constant:
		return r.constant(y.n - 1) // the first turn of a range loop
	case v.Op == token.ADD && x.kind == constant && y.kind == constant && x.n >= 0 && x.n < shortLoopBound(v):
		return r.constant(x.n + y.n)
	case v.Op != token.AND && v.Op != token.REM && isOnlyCompared(v, 0):
		if x.kind == constant && (v.Op == token.ADD || v.Op == token.MUL) {
			x, y = y, x
		}
		if x.kind != constant {
			return x.derive(operation, nil, y, v.Op) // the same test may be written again
		}
	case v.Op == token.ADD && y.kind == constant && y.n > 0:
		// Only the sign of a counter is kept, so that loops converge.
		t := r.fresh(s, v)
		if lo := s.rangeOf(x).Lo; lo >= -1 {
			s.assume(t, summary.AtLeast(min(lo, 0)+1))
		}
		return t
	case v.Op == token.AND && x.kind == constant && y.kind == constant:
		return r.constant(x.n & y.n)
	case (v.Op == token.AND || v.Op == token.REM) && x.kind != constant:
		return x.derive(operation, nil, y, v.Op)
	}
	return r.fresh(s, v)
}

// isOnlyCompared reports whether a computed value goes nowhere but into comparisons, so that it cannot grow in a loop.
func isOnlyCompared(v ssa.Value, depth int) bool {
	return depth < 3 && !slices.ContainsFunc(referrers(v), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.BinOp:
			return !isComparison(use.Op) && !isOnlyCompared(use, depth+1)
		case *ssa.Convert:
			return !isOnlyCompared(use, depth+1)
		}
		return true
	})
}

// isAddressValue reports whether a uintptr was made from a pointer.
func isAddressValue(t *term) bool {
	return t.object().local || t.kind == elemAddr || t.kind != constant && t.typ != nil && isNilable(t.typ)
}
