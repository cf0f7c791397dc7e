package judge

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/rules"
)

// hasProxy reports whether, before it takes the lock, the function gives away a
// means to release it, or is given one. A run follows holders only from the acquire on.
//
//	unlock := sync.OnceFunc(mu.Unlock)
//	mu.Lock()
func (j *judgement) hasProxy(lock model.LockID) bool {
	acquire, ok := j.Site.Instr.(*ssa.Call)
	if !ok || j.Site.Op == nil || len(acquire.Call.Args) == 0 {
		return false
	}
	isLock := func(v ssa.Value) bool {
		if boxed, ok := v.(*ssa.MakeInterface); ok {
			v = boxed.X
		}
		return v == acquire.Call.Args[0] || j.Site.Name != "" && ir.ValueName(v) == j.Site.Name
	}
	for _, b := range acquire.Parent().Blocks {
		for _, instr := range b.Instrs {
			if j.isProxy(instr, isLock) && j.ir.Precedes(instr, acquire) || j.callsCapturedRelease(instr, lock) {
				return true
			}
		}
	}
	return false
}

// isProxy reports whether instr makes a function of a lock, or a method value of its release that is passed on.
func (j *judgement) isProxy(instr ssa.Instruction, isLock func(ssa.Value) bool) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		return ir.IsFunc(instr.Type()) && slices.ContainsFunc(instr.Call.Args, isLock)
	case *ssa.MakeClosure:
		fn := instr.Fn.(*ssa.Function)
		isRelease := ir.IsMethodValue(fn) && isLock(instr.Bindings[0]) && j.model.CalleeOf(fn).Has(rules.Release)
		return isRelease && isPassedOn(instr)
	}
	return false
}

// isPassedOn reports whether a function value is an argument, or is stored anywhere but in a local variable.
func isPassedOn(made *ssa.MakeClosure) bool {
	return slices.ContainsFunc(ir.Referrers(made), func(use ssa.Instruction) bool {
		if store, ok := use.(*ssa.Store); ok {
			return !ir.IsAlloc(store.Addr)
		}
		c, ok := use.(ssa.CallInstruction)
		return ok && c.Common().Value != made
	})
}

// callsCapturedRelease reports whether instr calls a captured variable that holds a literal which releases the lock.
func (j *judgement) callsCapturedRelease(instr ssa.Instruction, lock model.LockID) bool {
	c, ok := instr.(ssa.CallInstruction)
	if !ok {
		return false
	}
	load, ok := c.Common().Value.(*ssa.UnOp)
	if !ok || !slices.ContainsFunc(j.Fn.FreeVars, func(v *ssa.FreeVar) bool { return v == load.X }) {
		return false
	}
	family := j.ir.Family(j.Fn)
	return slices.ContainsFunc(family.Stores[family.Variable(load.X)], func(v ssa.Value) bool {
		made, ok := v.(*ssa.MakeClosure)
		if !ok || ir.IsMethodValue(made.Fn.(*ssa.Function)) {
			return false
		}
		use := j.model.Summaries.Local(made.Fn.(*ssa.Function)).Locks[lock]
		return use != nil && (use.ReleasesFirst || len(use.Acquires) == 0)
	})
}
