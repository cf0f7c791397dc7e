package model

import (
	"go/types"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Nothing is the summary of a function of which nothing is known. It is shared, and must stay zero.
var Nothing summary.Function

// acquiresOf returns the obligations that a callee passes to its callers.
func (m *Model) acquiresOf(c *Callee) []summary.Acquire {
	if c.Fn == nil {
		return m.SummaryOf(c).Acquires
	}
	return m.Summaries.Acquires(c.Fn)
}

// IsFailure reports whether a guard says that a function's trailing error is not nil, or its trailing bool false.
func IsFailure(sig *types.Signature, guard summary.Guard) bool {
	last := sig.Results().Len() - 1
	if last < 0 {
		return false
	}
	known, t := guard.Of(summary.Result, last), sig.Results().At(last).Type()
	if ir.IsError(t) {
		return !known.Has(0)
	}
	return ir.IsBool(t) && known.IsZero()
}

// PanicsKnown reports whether a callee's summary lists all its panics. Those of the standard library list none.
func (m *Model) PanicsKnown(c *Callee) bool {
	if c.Obj == nil {
		return !m.IR.IsStandard(m.IR.SSA.Pkg)
	}
	return !m.IR.IsStandard(c.Obj.Pkg())
}

// HadOtherRules reports whether c was summarized under another rule file, which may not have known the user's pairs.
func (m *Model) HadOtherRules(c *Callee) bool {
	if c.Obj == nil || c.Obj.Pkg() == m.IR.SSA.Pkg {
		return false
	}
	return !m.IR.IsStandard(c.Obj.Pkg()) && m.imports.OtherRules(c.Obj.Pkg())
}

// hasCodeToSummarize reports whether c is one Go function whose effects matter.
func (c *Callee) hasCodeToSummarize() bool {
	return (c.Fn != nil || c.Obj != nil) && !c.Abstract && c.CName == "" && !c.Glue
}

// SummaryOf returns the summary of a callee. It is never nil. For a function of
// this package it lacks the acquires, which come from [Summaries].
func (m *Model) SummaryOf(c *Callee) *summary.Function {
	switch {
	case c == nil || !c.hasCodeToSummarize():
		return &Nothing
	case c.Fn != nil:
		return m.Summaries.Local(c.Fn).Summary
	}
	sum := m.imported[c.Obj]
	if sum == nil {
		if c.Obj.Pkg() == m.IR.SSA.Pkg {
			sum = WithoutBody(c.Sig)
		} else if sum = m.imports.Summary(c.Obj); sum == nil {
			sum = &Nothing
		}
		m.imported[c.Obj] = sum
	}
	return sum
}

// WithoutBody returns the summary of a function that is written in assembly or
// linked by name. It may keep what it is given as an untyped pointer or a function,
// and anything if it returns a pointer. One that works on a string is taken to be pure.
func WithoutBody(sig *types.Signature) *summary.Function {
	sum := &summary.Function{Pure: worksOnString(sig)}
	returnsPointer := sig.Results().Len() > 0 && ir.Pointee(sig.Results().At(0).Type()) != sig.Results().At(0).Type()
	first := 0
	if sig.Recv() != nil {
		first = 1
	}
	for i := range sig.Params().Len() {
		t := sig.Params().At(i).Type()
		isOpaque := ir.IsKind(t, types.UnsafePointer) || ir.IsInterfaceOrFunc(t) || takesOneWord(sig)
		if isOpaque || returnsPointer && ir.CanHold(t, true) {
			sum.Subjects = append(sum.Subjects, summary.Subject{
				Place: summary.Place{Root: summary.Param, Index: first + i},
				Cases: []summary.Case{{Effect: summary.Effect{Lent: true}}},
			})
		}
	}
	return sum
}

// worksOnString reports whether a function makes one result of a string and other plain values, as an IndexByte does.
func worksOnString(sig *types.Signature) bool {
	params := sig.Params()
	if sig.Results().Len() != 1 || params.Len() == 0 || !ir.IsKind(params.At(0).Type(), types.String) {
		return false
	}
	for param := range params.Variables() {
		if ir.BasicInfo(param.Type())&types.IsConstType == 0 {
			return false
		}
	}
	return true
}

// takesOneWord reports whether a function is given nothing but a uintptr, which is how the runtime is given a descriptor.
func takesOneWord(sig *types.Signature) bool {
	return sig.Params().Len() == 1 && ir.IsKind(sig.Params().At(0).Type(), types.Uintptr)
}
