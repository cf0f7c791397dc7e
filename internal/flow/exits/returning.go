package exits

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/merge"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A Returner finds the ways in which a call can return, given what a path knows.
type Returner struct {
	*state.Run
	Heap *memory.Heap
	Work *merge.Worklist
}

// Returning returns the branches on which a call returns, one of which may have s itself. The exits of a summary
// are kept apart only if they say something of the arguments, or fail a test. Others are joined, and their results correlated.
func (r *Returner) Returning(s *state.State, c *state.Call, sum *summary.Function) []state.Branch {
	cases := make([]summary.Exit, 0, summary.MaxCases+1)
	apart, doubts := false, len(s.Doubts)
	for _, exit := range sum.Exits {
		if exit.Way == summary.Returns {
			cases = append(cases, exit)
			apart = apart || exit.Guard.OnInputs() || exit.FailsTest
		}
	}
	var together []summary.Guard
	switch {
	case len(sum.Exits) == 0:
		cases = append(cases, summary.Exit{})
	case !apart && len(cases) > 1:
		together = append(together, cases[0].Guard)
		for _, other := range cases[1:] {
			together = append(together, other.Guard)
			cases[0].Guard = cases[0].Guard.Join(other.Guard)
		}
		cases = cases[:1]
	}
	// The first case that fits goes last, so that it can take s itself.
	if i := slices.IndexFunc(cases, func(e summary.Exit) bool { return r.Fits(state.Branch{S: s}, c, e.Guard) }); i >= 0 {
		cases[i], cases[len(cases)-1] = cases[len(cases)-1], cases[i]
	}
	var branches []state.Branch
	for i, exit := range cases {
		b := state.Branch{S: s}
		if i < len(cases)-1 {
			b.S = s.Clone()
		}
		b.Results = r.results(b.S, c, sum)
		if !r.Guard(b, c, exit.Guard) {
			continue
		}
		relate(b.Results, c, together)
		b.S.FailedTest = b.S.FailedTest || exit.FailsTest
		if sum.Recovers && c.Role == state.Deferred && b.S.Top().IsPanicking() {
			b.S.Top().Recovered = true
		}
		branches = append(branches, b)
	}
	if i := ir.ErrorIndex(c.Signature()); i >= 0 && c.Common != nil && isMeantToFail(s, c) {
		failing := slices.DeleteFunc(slices.Clone(branches), func(b state.Branch) bool {
			return !b.S.Constrain(b.Results[i], summary.NonZero())
		})
		if slices.ContainsFunc(failing, func(b state.Branch) bool { return len(b.S.Doubts) == doubts }) {
			for _, b := range failing {
				if result := b.Results[i]; result.Kind == term.Symbol && result.Place == nil {
					result.Assumed |= assumption.ErrorIsSet
				}
			}
			return failing
		}
	}
	return branches
}

// relate links the results of a call, so that testing one tells of the others.
// A rule that says when an acquire succeeds outranks the guards of a summary.
func relate(results []*term.Term, c *state.Call, guards []summary.Guard) {
	origin, ok := c.Instr.(ssa.Value)
	if len(results) < 2 || !ok {
		return
	}
	for i := 0; c.Callee != nil && i < len(c.Callee.Ops); i++ {
		op := &c.Callee.Ops[i]
		yieldsHandle := op.Role == rules.Acquire && op.Value.Root == rules.Result
		yieldsStatus := op.OK != nil && op.OK.Of.Root == rules.Result && len(op.OK.Of.Fields) == 0
		if !yieldsHandle || !yieldsStatus {
			continue
		}
		ok, failed := state.OutcomesOf(op.OK, results[op.OK.Of.Index])
		status := summary.Cond{Root: summary.Result, Index: op.OK.Of.Index, Range: ok}
		handle := summary.Cond{Root: summary.Result, Index: op.Value.Index, Range: summary.NonZero()}
		guards = []summary.Guard{{status, handle}, {{Root: summary.Result, Index: status.Index, Range: failed}}}
		if handle.Range = summary.False; ir.IsNilable(c.Callee.Sig.Results().At(handle.Index).Type()) {
			guards[1] = append(guards[1], handle)
		}
	}
	if len(guards) < 2 {
		return
	}
	call := &term.Correlation{Results: slices.Clone(results), Guards: guards}
	for _, result := range results {
		if result.Kind == term.Symbol && result.Origin == origin {
			result.Correlation = call
		}
	}
}

// isMeantToFail reports whether the code around a call shows that its author takes the error not to be nil.
func isMeantToFail(s *state.State, c *state.Call) bool { return returnedAsFailure(c) || isDone(s, c) }

// isDone reports whether a call asks for the error of something, such as a
// context, after the path has received from a channel that it gave out.
func isDone(s *state.State, c *state.Call) bool {
	return c.Callee.Rule().Failure && len(c.Args) > 0 && !s.Admits(term.Signalled(c.Args[0]), summary.False)
}

// returnedAsFailure reports whether the error of a call is returned untested
// beside zero results, as in "return nil, wrap(err)", and so is not nil.
func returnedAsFailure(c *state.Call) bool {
	instr, ok := c.Instr.(*ssa.Call)
	if !ok || !ir.IsError(instr.Type()) || len(ir.Referrers(instr)) != 1 {
		return false
	}
	block := instr.Block()
	ret, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return)
	if !ok || len(ret.Results) == 0 || ir.Returned(ret, len(ret.Results)-1) != instr {
		return false
	}
	for i := range len(ret.Results) - 1 {
		if !ir.IsZeroConstant(ir.Returned(ret, i)) {
			return false
		}
	}
	if asksAfterLastItem(&instr.Call) {
		return false
	}
	if len(ret.Results) > 1 {
		return true
	}
	// A function that ends with "return ctx.Err()", and has no other way to succeed, can succeed there.
	return c.Callee.Rule().Failure && slices.ContainsFunc(ir.Returns(instr.Parent()), func(other *ssa.Return) bool {
		return ir.IsConstant(ir.Returned(other, 0)) || !block.Dominates(other.Block()) && other.Pos() > ret.Pos()
	})
}

// asksAfterLastItem reports whether a call asks something for its error because another of its methods has said
// that there is no more. That is how a scanner or a cursor ends, and at a good end the error is nil:
//
//	if !rows.Next() {
//		return nil, rows.Err()
//	}
func asksAfterLastItem(call *ssa.CallCommon) bool {
	asked := ir.ReceiverOf(call)
	if asked == nil || call.Signature().Params().Len() > 0 {
		return false
	}
	return slices.ContainsFunc(ir.Referrers(asked), func(use ssa.Instruction) bool {
		more, ok := use.(*ssa.Call)
		if !ok || ir.ReceiverOf(&more.Call) != asked {
			return false
		}
		return ir.IsBool(more.Type()) && more.Call.Signature().Params().Len() == 0
	})
}
