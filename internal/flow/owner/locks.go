package owner

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// DeclaresAcquire reports whether a rule says that fn acquires or retains.
func (o *Owners) DeclaresAcquire(fn *ssa.Function) bool {
	c := o.Model.CalleeOf(fn)
	return c.Has(rules.Acquire) || c.Has(rules.Retain)
}

// Releasers returns the functions whose job is to release a lock: they never acquire it first.
func (o *Owners) Releasers(lock model.LockID, pair *rules.Pair) []*ssa.Function {
	var found []*ssa.Function
	for _, fn := range o.usersOf(lock.Field) {
		use := o.Model.Summaries.Local(fn).Locks[lock]
		if use == nil || fn.Parent() != nil && o.acquiresLock(ir.Outermost(fn), lock) {
			continue
		}
		if len(use.Acquires) == 0 && slices.ContainsFunc(slices.Collect(maps.Values(use.Releases)), func(key summary.Release) bool { return o.Model.IsReleaseOf(pair, key) }) ||
			use.ReleasesFirst && o.releasesAtEntry(fn, lock, pair) {
			found = append(found, fn)
		}
	}
	return found
}

func (o *Owners) acquiresLock(fn *ssa.Function, lock model.LockID) bool {
	if fn.Synthetic != "" {
		return false
	}
	use := o.Model.Summaries.Local(fn).Locks[lock]
	return use != nil && len(use.Acquires) > 0
}

// releasesAtEntry reports whether fn returns having released a lock that its caller held.
func (o *Owners) releasesAtEntry(fn *ssa.Function, lock model.LockID, pair *rules.Pair) bool {
	return slices.ContainsFunc(o.Model.Summaries.Local(fn).Summary.Subjects, func(s summary.Subject) bool {
		return o.Model.LockAt(s.Place) == lock && o.Model.IsReleaseOf(pair, s.Release) &&
			slices.ContainsFunc(s.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta < 0 && !c.Vague })
	})
}

// HasReleaser reports whether some other function releases a lock that it may owe to fn.
func (o *Owners) HasReleaser(lock model.LockID, pair *rules.Pair, fn *ssa.Function) bool {
	return slices.ContainsFunc(o.Releasers(lock, pair), func(other *ssa.Function) bool { return other != fn && !o.callersLockFor(other, lock) })
}

// callersLockFor reports whether fn is unexported, and each of its callers takes the lock itself before the call.
func (o *Owners) callersLockFor(fn *ssa.Function, lock model.LockID) bool {
	calls := slices.DeleteFunc(slices.Clone(o.IR.Callers[fn]), func(at ssa.CallInstruction) bool { return at.Parent().Synthetic != "" })
	return len(calls) > 0 && !token.IsExported(fn.Name()) && !slices.ContainsFunc(calls, func(at ssa.CallInstruction) bool {
		use := o.Model.Summaries.Local(o.IR.UnitOf(at.Parent())).Locks[lock]
		return use == nil || !slices.ContainsFunc(slices.Collect(maps.Keys(use.Acquires)), func(acquire ssa.Instruction) bool {
			call, ok := acquire.(*ssa.Call)
			if !ok || call.Parent() != at.Parent() || !call.Block().Dominates(at.Block()) {
				return false
			}
			c := o.Model.StaticCallee(&call.Call)
			return c != nil && c.Has(rules.Acquire)
		})
	})
}

// ReturnsGuard reports whether a result of fn has a method that unlocks a lock which the result points to.
func (o *Owners) ReturnsGuard(fn *ssa.Function, pair *rules.Pair) bool {
	for result := range fn.Signature.Results().Variables() {
		t := result.Type()
		if ir.IsStruct(t) {
			t = types.NewPointer(t) // the caller's variable has these methods too
		}
		for _, key := range o.Model.ReleasingMethods(t) {
			if key != summary.Call && slices.ContainsFunc(o.Model.SummaryOf(o.Model.MethodNamed(t, key.Name)).Subjects, func(s summary.Subject) bool {
				return s.Place.Root == summary.Param && s.Place.Depth() > 0 && !s.Place.Address && o.Model.IsReleaseOf(pair, s.Release) && summary.Unite(s.Cases).Delta < 0
			}) {
				return true
			}
		}
	}
	return false
}

// CallerReleases reports whether some caller of fn goes on to release the lock without taking it itself.
func (o *Owners) CallerReleases(fn *ssa.Function, lock model.LockID, pair *rules.Pair) bool {
	for _, at := range o.IR.Callers[fn] {
		caller := o.IR.UnitOf(at.Parent())
		if caller.Synthetic != "" {
			continue
		}
		for used, use := range o.Model.Summaries.Local(caller).Locks {
			if (used == lock || lock.Name == "") && o.reachesRelease(at.Block(), slices.Index(at.Block().Instrs, ssa.Instruction(at))+1, use, pair) {
				return true
			}
		}
	}
	return false
}

// reachesRelease reports whether a release can follow instruction next of block with no acquire between.
func (o *Owners) reachesRelease(block *ssa.BasicBlock, next int, use *model.LockUse, pair *rules.Pair) bool {
	releases := func(instr ssa.Instruction) bool {
		if key, ok := use.Releases[instr]; ok {
			return o.Model.IsReleaseOf(pair, key)
		}
		if c, ok := instr.(ssa.CallInstruction); ok && c.Common().StaticCallee() != nil {
			for inner, key := range use.Releases {
				if inner.Parent() == c.Common().StaticCallee() && inner.Parent().Parent() != nil && o.Model.IsReleaseOf(pair, key) {
					return true
				}
			}
		}
		return false
	}
	seen := map[*ssa.BasicBlock]bool{}
	var search func(instrs []ssa.Instruction, block *ssa.BasicBlock) bool
	search = func(instrs []ssa.Instruction, block *ssa.BasicBlock) bool {
		for _, instr := range instrs {
			if use.Acquires[instr] {
				return false
			}
			if releases(instr) {
				return true
			}
		}
		return slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool {
			first := !seen[next]
			seen[next] = true
			return first && search(next.Instrs, next)
		})
	}
	return search(block.Instrs[next:], block)
}

// IsEverReleased reports whether some function of the package releases a handle of pair.
func (o *Owners) IsEverReleased(pair *rules.Pair) bool {
	for _, fn := range o.usersOf(nil) {
		for _, use := range o.Model.Summaries.Local(fn).Locks {
			for _, key := range use.Releases {
				if o.Model.IsReleaseOf(pair, key) {
					return true
				}
			}
		}
	}
	return false
}
