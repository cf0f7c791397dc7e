package state

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A Call is a call whose function and arguments have been evaluated.
type Call struct {
	Instr   ssa.Instruction
	Common  *ssa.CallCommon // nil for a channel operation
	ID      uint64
	Callee  *model.Callee // nil if it is a function value that is not known
	Value   *term.Term    // the function value, unless the call is static
	Args    []*term.Term  // the receiver first
	Free    []*term.Term  // the variables that a literal captures
	Sources []ssa.Value
	Role    Role

	// These describe a deferred call.
	Early    bool // it was deferred before the acquire
	Panics   bool
	Recovers bool
}

// A Branch is one way in which a call ends.
type Branch struct {
	S       *State
	Results []*term.Term
	Unwind  *Unwind // nil if the call returns
}

func (b Branch) Fork() Branch { return Branch{b.S.Clone(), slices.Clone(b.Results), b.Unwind} }

func (b Branch) Way() summary.Way {
	if b.Unwind == nil {
		return summary.Returns
	}
	return b.Unwind.Way
}

// Source returns the SSA value of argument i, or nil for a bound receiver.
func (c *Call) Source(i int) ssa.Value {
	if i -= len(c.Args) - len(c.Sources); i >= 0 && i < len(c.Sources) {
		return c.Sources[i]
	}
	return nil
}

func (c *Call) IsResolved() bool { return c.Callee != nil && !c.Callee.Abstract }

func (c *Call) IsMethod() bool { return c.Callee != nil && c.Callee.Method != "" }

func (c *Call) Name() string {
	if c.Callee == nil {
		return ""
	}
	return c.Callee.Name
}

func (c *Call) Signature() *types.Signature {
	if c.Common == nil {
		return c.Callee.Sig
	}
	return c.Common.Signature()
}

// NeedsLive reports whether a call uses what argument i refers to: it is the receiver, or goes to C,
// or has a bit in the uses of the callee's summary.
func (c *Call) NeedsLive(i int, uses uint64) bool {
	return i == 0 && c.IsMethod() || c.Callee.CName != "" || i < 64 && uses&(1<<i) != 0
}

// Receiver returns the first argument, without its box unless c dispatches on that.
func (c *Call) Receiver() *term.Term {
	t := c.Args[0]
	if c.Callee.Abstract {
		return t
	}
	return t.Unbox()
}

// Borrowed reports whether a rule says that argument i, counting the receiver, is only borrowed.
func (c *Call) Borrowed(i int) bool {
	rule := c.Callee.Rule()
	if i < len(c.Args) && (c.Args[i].Kind == term.Closure || c.Source(i) != nil && ir.IsFunc(c.Source(i).Type())) {
		return false // borrowing a function does not rule out calling it
	}
	names := func(selector rules.Selector) bool {
		if selector.Root == rules.Recv {
			return i == 0
		}
		return selector.Root == rules.Arg && selector.Index+int(hash.Bit(c.IsMethod())) == i
	}
	return rule.BorrowsAll || slices.ContainsFunc(rule.Borrows, names) || slices.ContainsFunc(rule.Takes, names)
}

// OutcomesOf returns the values for which a rule's condition holds, and those for which it does not.
func OutcomesOf(cond *rules.Cond, t *term.Term) (ok, failed summary.Range) {
	op, n := cond.Op, cond.Value
	if t.Type != nil && ir.IsBool(t.Type) && n == 1 {
		op, n = ir.Negated[op], 0
	}
	return summary.Satisfying(op, n), summary.Satisfying(ir.Negated[op], n)
}

// StatusOf returns the trailing error or bool of a call, or nil, and its values on failure and success.
func StatusOf(b Branch, c *Call) (status *term.Term, failure, success summary.Range) {
	n := len(b.Results)
	switch {
	case n == 0 || c.Common == nil:
	case ir.IsError(c.Signature().Results().At(n - 1).Type()):
		return b.Results[n-1], summary.NonZero(), summary.False
	case ir.IsBool(c.Signature().Results().At(n - 1).Type()):
		return b.Results[n-1], summary.False, summary.NonZero()
	}
	return nil, failure, success
}

// LoanOf returns the loan that a call takes on one of its branches.
func LoanOf(b Branch, c *Call) Loan {
	status, _, success := StatusOf(b, c)
	return Loan{b.S.Written(c.Instr), status != nil && !b.S.Admits(status, success)}
}
