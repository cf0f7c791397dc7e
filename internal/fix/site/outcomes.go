package site

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// rangesOf returns the values of type t for which a rule's condition holds, and does not.
func rangesOf(cond *rules.Cond, t types.Type) (holds, fails summary.Range) {
	op, n := cond.Op, cond.Value
	if syntax.IsBasic(t, types.IsBoolean) && n == 1 {
		op, n = paths.Negated[op], 0
	}
	return summary.Satisfying(op, n), summary.Satisfying(paths.Negated[op], n)
}

// A status is a result or out-parameter of the acquire that says whether it succeeded.
type status struct {
	result           int
	filled           ast.Expr // nil for a result
	success, failure summary.Range
}

func (s *Site) hasStatus() bool { return s.status() != nil }

func (s *Site) status() *status {
	if op := s.Verdict.Op; op != nil {
		switch {
		case op.OK == nil:
			return nil
		case op.OK.Of.Root == rules.Result && len(op.OK.Of.Fields) == 0:
			success, failure := rangesOf(op.OK, s.ResultType(s.Call, op.OK.Of.Index))
			return &status{op.OK.Of.Index, nil, success, failure}
		case op.OK.Of.Root == rules.Arg && syntax.AddressOf(s.Bare(s.Call.Args[op.OK.Of.Index])) != nil:
			filled := syntax.AddressOf(s.Bare(s.Call.Args[op.OK.Of.Index]))
			success, failure := rangesOf(op.OK, s.Info.TypeOf(filled))
			return &status{0, filled, success, failure}
		}
		return &status{success: summary.Any(), failure: summary.Any()}
	}
	// Of a function with no rule it is the last result, unless that is the handle.
	last := s.Info.TypeOf(s.Call.Fun).Underlying().(*types.Signature).Results().Len() - 1
	if last < 0 || s.Selector.Root == rules.Result && s.Selector.Index == last {
		return nil
	}
	switch success := s.Yield().Of(summary.Result, last); {
	case success.IsZero():
		return &status{last, nil, success, summary.NonZero()}
	case !success.Has(0):
		return &status{last, nil, success, summary.Exactly(0)}
	case syntax.IsError(s.ResultType(s.Call, last)):
		return &status{last, nil, summary.Exactly(0), summary.NonZero()}
	}
	return nil
}

// Yield returns what holds whenever a function with no rule returns with the handle.
func (s *Site) Yield() summary.Guard {
	yields := s.Verdict.Usage.Yields
	guard := yields[0].Guard
	for _, other := range yields[1:] {
		guard = guard.Join(other.Guard)
	}
	return guard
}

// outcomes returns the ways in which the acquire can return.
func (s *Site) outcomes() []paths.Outcome {
	outcome := func(standing paths.Standing) paths.Outcome {
		return paths.Outcome{Standing: standing, Results: map[int]summary.Range{}, Filled: map[ast.Expr]summary.Range{}}
	}
	held, absent, failed := outcome(paths.Held), outcome(paths.Absent), outcome(paths.Failed)
	set := func(o paths.Outcome, result int, filled ast.Expr, r summary.Range) {
		if filled != nil {
			o.Filled[filled] = r
		} else {
			o.Results[result] = r
		}
	}
	outcomes := []paths.Outcome{held}
	st := s.status()
	if st != nil {
		set(held, st.result, st.filled, st.success)
		set(absent, st.result, st.filled, st.success)
		set(failed, st.result, st.filled, st.failure)
		outcomes = append(outcomes, failed)
	}
	if s.Keyed || s.Type == nil || !syntax.IsNilable(s.Type) {
		return outcomes
	}
	var filled ast.Expr
	if s.Selector.Root != rules.Result {
		filled = s.Operand
	}
	set(held, s.Selector.Index, filled, summary.NonZero())
	set(absent, s.Selector.Index, filled, summary.Exactly(0))
	if filled == nil && st != nil && syntax.IsError(s.ResultType(s.Call, st.result)) {
		set(failed, s.Selector.Index, nil, summary.Exactly(0)) // as is the custom in Go
	}
	if s.mayYieldNil(st) {
		outcomes = append(outcomes, absent)
	}
	return outcomes
}

// mayYieldNil reports whether there is a sign that the acquire can yield nil and report no failure.
func (s *Site) mayYieldNil(st *status) bool {
	callee := s.Callee(s.Call)
	if s.isTestedForNil() {
		return true
	}
	if callee.C {
		// It does no harm to free nil.
		return st == nil && !cgo.NeverNil(callee.Name) && !slices.Contains(s.Pair.Releases, "C.free")
	}
	if callee.Func == nil || s.Selector.Root != rules.Result || s.Summary(callee.Func) == nil {
		return false
	}
	return slices.ContainsFunc(s.Summary(callee.Func).Exits, func(e summary.Exit) bool {
		succeeds := st == nil || e.Guard.Of(summary.Result, st.result).Equal(st.success)
		return e.Way == summary.Returns && succeeds && e.Guard.Of(summary.Result, s.Selector.Index).IsZero()
	})
}

// isTestedForNil reports whether the handle is compared with nil where the acquire has surely run.
func (s *Site) isTestedForNil() bool {
	for e := range syntax.All[*ast.BinaryExpr](s.Body) {
		isTest := (e.Op == token.EQL || e.Op == token.NEQ) && s.Info.Types[e.Y].IsNil()
		if isTest && s.Operand != nil && s.Same(e.X, s.Operand) && e.Pos() > s.Call.Pos() && syntax.Within(e, s.Parent[s.Stmt]) {
			return true
		}
	}
	return false
}
