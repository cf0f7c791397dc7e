package state

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A Call is a call whose function and arguments have been evaluated.
// Once it has been deferred, all the states that come of that path share it.
type Call struct {
	Instr   ssa.Instruction
	Common  *ssa.CallCommon // nil for a channel operation
	ID      uint64          // the same each time that Instr runs
	Callee  *model.Callee   // nil if it is a function value that is not known
	Value   *term.Term      // the function value, unless the call is static or of an interface's method
	Args    []*term.Term    // the receiver first
	Free    []*term.Term    // the addresses of the variables that a literal captures
	Sources []ssa.Value     // of Args, less a bound receiver; see [Call.Source]
	Role    Role

	// These describe a deferred call.
	Early    bool // it was deferred before the acquire
	Panics   bool // it can panic
	Recovers bool // it calls recover
}

// Source returns the SSA value of argument i, or nil for a bound receiver.
func (c *Call) Source(i int) ssa.Value {
	if i -= len(c.Args) - len(c.Sources); i >= 0 && i < len(c.Sources) {
		return c.Sources[i]
	}
	return nil
}

// IsResolved reports whether it is known which function c calls.
func (c *Call) IsResolved() bool { return c.Callee != nil && !c.Callee.Abstract }

// IsMethod reports whether c is known to call a method, so that its first argument is the receiver.
func (c *Call) IsMethod() bool { return c.Callee != nil && c.Callee.Method != "" }

// Name returns the callee's name for messages, or "" if there is no callee.
func (c *Call) Name() string {
	if c.Callee == nil {
		return ""
	}
	return c.Callee.Name
}

// Signature returns the type of what is called, as the call sees it.
func (c *Call) Signature() *types.Signature {
	if c.Common == nil {
		return c.Callee.Sig
	}
	return c.Common.Signature()
}

// Receiver returns the first argument, without its box unless c dispatches on that.
func (c *Call) Receiver() *term.Term {
	t := c.Args[0]
	if c.Callee.Abstract {
		return t
	}
	return t.Unbox()
}

// NeedsLive reports whether a call uses what argument i refers to: it is the receiver, or goes to C,
// or has a bit in the uses of the callee's summary. The call must have a callee.
func (c *Call) NeedsLive(i int, uses uint64) bool {
	isReceiver := i == 0 && c.IsMethod()
	isUsed := i < 64 && uses&(1<<i) != 0
	return isReceiver || c.Callee.CName != "" || isUsed
}

// ArgIndex returns the index in Args of the parameter that a rule numbers n. Rules do not count the receiver.
func (c *Call) ArgIndex(n int) int {
	if c.IsMethod() {
		return n + 1
	}
	return n
}

// Borrowed reports whether a rule has the last word on argument i, counting the receiver, so that no summary
// or guess applies to it: the callee only borrows it, or takes it, which is applied with the rule.
func (c *Call) Borrowed(i int) bool {
	if c.passesFunction(i) {
		return false // borrowing a function does not rule out calling it
	}
	names := func(selector rules.Selector) bool {
		if selector.Root == rules.Recv {
			return i == 0
		}
		return selector.Root == rules.Arg && c.ArgIndex(selector.Index) == i
	}
	rule := c.Callee.Rule()
	return rule.BorrowsAll || slices.ContainsFunc(rule.Borrows, names) || slices.ContainsFunc(rule.Takes, names)
}

func (c *Call) passesFunction(i int) bool {
	if i >= len(c.Args) {
		return false
	}
	source := c.Source(i)
	return c.Args[i].Kind == term.Closure || source != nil && ir.IsFunc(source.Type())
}

// CapturesConstants reports whether each variable that a call's literal captures has had its only
// assignment, so that the literal sees the same values whenever it runs.
func (r *Run) CapturesConstants(s *State, c *Call) bool {
	for i, variable := range c.Free {
		family, content := r.IR.Family(c.Callee.Fn), s.Content(variable)
		if content == nil || content.IsZero() || len(family.Stores[family.Variable(c.Callee.Fn.FreeVars[i])]) != 1 {
			return false
		}
	}
	return true
}
