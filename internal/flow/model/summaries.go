package model

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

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
	return ir.IsError(t) && !known.Has(0) || ir.IsBool(t) && known.IsZero()
}

// PanicsKnown reports whether a callee's summary lists all its panics. Those of the standard library list none.
func (m *Model) PanicsKnown(c *Callee) bool {
	if c.Obj == nil {
		return !m.IR.IsStandard(m.IR.SSA.Pkg)
	}
	return !m.IR.IsStandard(c.Obj.Pkg())
}

func (m *Model) HadOtherRules(c *Callee) bool {
	return c.Obj != nil && c.Obj.Pkg() != m.IR.SSA.Pkg && !m.IR.IsStandard(c.Obj.Pkg()) && m.imports.OtherRules(c.Obj.Pkg())
}

// A Local is what is known so far of a function whose body is at hand.
type Local struct {
	Summary *summary.Function // less its acquires
	Writes  summary.Writes
	Locks   map[LockID]*LockUse
	Pending bool // it is being summarized
	Partial bool // its budget ran out, so its writes and locks may not be all
}

var Nothing summary.Function

// SummaryOf returns the summary of a callee, less its acquires. It is never nil.
func (m *Model) SummaryOf(c *Callee) *summary.Function {
	switch {
	case c == nil || c.Abstract || c.CName != "" || c.Glue:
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
	sum := new(summary.Function)
	sum.Pure = sig.Results().Len() == 1 && sig.Params().Len() > 0 && ir.IsKind(sig.Params().At(0).Type(), types.String)
	wraps := sig.Results().Len() > 0 && ir.Pointee(sig.Results().At(0).Type()) != sig.Results().At(0).Type()
	for i := range sig.Params().Len() {
		t := sig.Params().At(i).Type()
		if sum.Pure = sum.Pure && ir.BasicInfo(t)&types.IsConstType != 0; ir.IsKind(t, types.UnsafePointer) || ir.IsInterfaceOrFunc(t) || wraps && ir.CanHold(t, true) {
			place := summary.Place{Root: summary.Param, Index: i + int(hash.Bit(sig.Recv() != nil))}
			sum.Subjects = append(sum.Subjects, summary.Subject{Place: place, Cases: []summary.Case{{Effect: summary.Effect{Lent: true}}}})
		}
	}
	return sum
}

// WritesOf returns what a callee can assign, or nil if its body is out of sight.
func (m *Model) WritesOf(c *Callee) *summary.Writes {
	if c == nil || c.Fn == nil {
		return nil
	}
	return &m.Summaries.Local(c.Fn).Writes
}

// IsSentinel reports whether a variable is an error that is never nil, such as io.EOF.
func (m *Model) IsSentinel(variable *ssa.Global) bool {
	switch {
	case !ir.IsError(ir.Pointee(variable.Type())):
		return false
	case variable.Pkg == m.IR.SSA:
		return m.IR.IsFixed(variable)
	}
	return !slices.Contains(m.imports.Package(variable.Pkg.Pkg).ErrorVariables, variable.Name())
}

// ErrorVariables returns the exported errors of the package that are no sentinels.
func (m *Model) ErrorVariables() []string {
	var names []string
	for name, member := range m.IR.SSA.Members {
		variable, ok := member.(*ssa.Global)
		if ok && token.IsExported(name) && ir.IsError(ir.Pointee(variable.Type())) && !m.IsSentinel(variable) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}
