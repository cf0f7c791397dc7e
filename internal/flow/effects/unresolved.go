package effects

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// applyUnresolved applies a call whose body is not known.
func (a *Applier) applyUnresolved(b state.Branch, c *state.Call) []state.Branch {
	b.S.Unresolved = true
	if sum := a.summaryBehind(b.S, c); sum != nil {
		known := *c
		known.Callee = &model.Callee{Name: c.Name(), Sig: c.Signature()}
		return a.applySubjects(b, &known, sum)
	}
	a.Heap.Havoc(b.S, c.Args, nil)
	branches := []state.Branch{b}
	if slices.ContainsFunc(c.Args[hash.Bit(c.IsMethod()):], b.S.Reaches) {
		branches = a.splitByStatus(b, c)
	}
	for _, b := range branches {
		a.lendArguments(b, c)
	}
	return branches
}

// splitByStatus returns a branch on which a call that is lent the handle fails,
// and one on which it succeeds. It may take the handle only on success.
func (a *Applier) splitByStatus(b state.Branch, c *state.Call) []state.Branch {
	status, failure, success := state.StatusOf(b, c)
	isOwed := a.Goal.IsOwed() && b.S.Ob.Count != 0
	if status == nil || !isOwed {
		return []state.Branch{b}
	}
	if !b.S.Admits(status, failure) || !b.S.Admits(status, success) {
		return []state.Branch{b}
	}
	failed := b.Fork()
	failed.S.Constrain(status, failure)
	b.S.Constrain(status, success)
	return []state.Branch{b, failed}
}

// lendArguments lends each argument whose type leaves the callee a way to release it. A receiver is not lent to its own method.
func (a *Applier) lendArguments(b state.Branch, c *state.Call) {
	l := state.LoanOf(b, c)
	params := c.Signature().Params()
	first := len(c.Args) - params.Len()
	for i, arg := range c.Args {
		switch {
		case c.Borrowed(i):
			continue
		case i < first:
			if arg.Unbox().Kind != term.Wrap || arg.Unbox().IsSealed() {
				continue
			}
		case a.Model.OnlyBorrows(params.At(i - first).Type()):
			continue
		default:
			if params.Len() == 1 && ir.IsInteger(params.At(0).Type()) && ir.ErrorIndex(c.Signature()) == 0 {
				arg.IsDescriptor = true // as for func(fd int) error
			}
			a.Lend(b.S, arg, l)
			if a.isLockItself(b.S, arg) && !slices.Contains(b.S.Ob.Loans, l) {
				b.S.Ob.Loans = append(slices.Clip(b.S.Ob.Loans), l)
			}
		}
		if !l.Failed && !a.Goal.IsLock() && b.S.Reaches(arg) {
			a.mayHold(b, c, arg)
		}
	}
}

// mayHold makes holders of those results of an unresolved call that could release what arg holds.
func (a *Applier) mayHold(b state.Branch, c *state.Call, arg *term.Term) {
	for i, result := range b.Results {
		methods := a.Model.ReleasingMethods(c.Signature().Results().At(i).Type())
		if len(methods) > 0 && result.Kind == term.Symbol {
			step := &summary.Step{Kind: summary.Wrap, Methods: methods}
			b.Results[i] = a.Terms.New(term.Term{Kind: term.Wrap, Base: arg.Unbox(), Step: step, Shape: result.Shape})
			b.S.Ob.Vague = true
			b.S.Ob.Unknown = "it may be inside the result of a call that cannot be resolved"
		}
	}
}

// summaryBehind returns what the targets of an indirect call do, if they are all known and an argument makes it worth asking.
func (a *Applier) summaryBehind(s *state.State, c *state.Call) *summary.Function {
	matters := func(arg *term.Term) bool {
		if a.Goal.Everything {
			return arg.Rooted() && arg.Unbox().Type != nil && a.Model.HasRelease(arg.Unbox().Type)
		}
		return !a.Goal.IsLock() && s.Reaches(arg) || a.isLockItself(s, arg)
	}
	given := c.Args[len(c.Args)-c.Signature().Params().Len():]
	isHolder := c.IsMethod() && c.Args[0].Unbox().Kind == term.Wrap
	if c.Common == nil || isHolder || len(c.Args) != len(c.Sources) || !slices.ContainsFunc(given, matters) {
		return nil
	}
	return a.Model.SummaryBehind(c.Common)
}

// isLockItself reports whether an argument is the mutex that is held, as in load(key, &c.mu), and not a struct that has it.
func (a *Applier) isLockItself(s *state.State, arg *term.Term) bool {
	return a.Goal.IsLock() && s.Ob.Count > 0 && arg.Unbox().Kind == term.FieldAddr && arg.Identity() == s.Ob.Handle
}
