package flow

import (
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// declaresAcquire reports whether a rule says that fn acquires or retains.
func (p *Package) declaresAcquire(fn *ssa.Function) bool {
	c := p.calleeOf(fn)
	return c.has(rules.Acquire) || c.has(rules.Retain)
}

// releasers returns the functions whose job is to release a lock: they never acquire it first.
func (p *Package) releasers(lock lockID, pair *rules.Pair) []*ssa.Function {
	var found []*ssa.Function
	for _, fn := range p.usersOf(lock.field) {
		use := p.local(fn).locks[lock]
		if use == nil || fn.Parent() != nil && p.acquiresLock(outermost(fn), lock) {
			continue
		}
		if len(use.acquires) == 0 && slices.ContainsFunc(slices.Collect(maps.Values(use.releases)), func(key string) bool { return p.isReleaseOf(pair, key) }) ||
			use.releasesFirst && p.releasesAtEntry(fn, lock, pair) {
			found = append(found, fn)
		}
	}
	return found
}

func (p *Package) acquiresLock(fn *ssa.Function, lock lockID) bool {
	if fn.Synthetic != "" {
		return false
	}
	use := p.local(fn).locks[lock]
	return use != nil && len(use.acquires) > 0
}

// releasesAtEntry reports whether fn returns having released a lock that its caller held.
func (p *Package) releasesAtEntry(fn *ssa.Function, lock lockID, pair *rules.Pair) bool {
	return slices.ContainsFunc(p.local(fn).summary.Subjects, func(s summary.Subject) bool {
		return p.lockAt(s.Place) == lock && p.isReleaseOf(pair, s.Release) &&
			slices.ContainsFunc(s.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta < 0 && !c.Vague })
	})
}

// hasReleaser reports whether some other function releases a lock that it may owe to fn.
func (p *Package) hasReleaser(lock lockID, pair *rules.Pair, fn *ssa.Function) bool {
	return slices.ContainsFunc(p.releasers(lock, pair), func(other *ssa.Function) bool { return other != fn && !p.callersLockFor(other, lock) })
}

// callersLockFor reports whether fn is unexported, and each of its callers takes the lock itself before the call.
func (p *Package) callersLockFor(fn *ssa.Function, lock lockID) bool {
	calls := slices.DeleteFunc(slices.Clone(p.callers[fn]), func(at ssa.CallInstruction) bool { return at.Parent().Synthetic != "" })
	return len(calls) > 0 && !token.IsExported(fn.Name()) && !slices.ContainsFunc(calls, func(at ssa.CallInstruction) bool {
		use := p.local(p.unitOf(at.Parent())).locks[lock]
		return use == nil || !slices.ContainsFunc(slices.Collect(maps.Keys(use.acquires)), func(acquire ssa.Instruction) bool {
			call, ok := acquire.(*ssa.Call)
			if !ok || call.Parent() != at.Parent() || !call.Block().Dominates(at.Block()) {
				return false
			}
			c := p.staticCallee(&call.Call)
			return c != nil && c.has(rules.Acquire)
		})
	})
}

// returnsGuard reports whether a result of fn has a method that unlocks a lock which the result points to.
func (p *Package) returnsGuard(fn *ssa.Function, pair *rules.Pair) bool {
	for result := range fn.Signature.Results().Variables() {
		t := result.Type()
		if isStruct(t) {
			t = types.NewPointer(t) // the caller's variable has these methods too
		}
		for _, key := range p.releasingMethods(t) {
			if key != summary.Call && slices.ContainsFunc(p.summaryOf(p.methodNamed(t, key[1:])).Subjects, func(s summary.Subject) bool {
				return s.Place.Root == summary.Param && s.Place.Depth() > 0 && !s.Place.Address && p.isReleaseOf(pair, s.Release) && unite(s.Cases).Delta < 0
			}) {
				return true
			}
		}
	}
	return false
}

// callerReleases reports whether some caller of fn goes on to release the lock without taking it itself.
func (p *Package) callerReleases(fn *ssa.Function, lock lockID, pair *rules.Pair) bool {
	for _, at := range p.callers[fn] {
		caller := p.unitOf(at.Parent())
		if caller.Synthetic != "" {
			continue
		}
		for used, use := range p.local(caller).locks {
			if (used == lock || lock.name == "") && p.reachesRelease(at.Block(), slices.Index(at.Block().Instrs, ssa.Instruction(at))+1, use, pair) {
				return true
			}
		}
	}
	return false
}

// reachesRelease reports whether a release can follow instruction next of block with no acquire between.
func (p *Package) reachesRelease(block *ssa.BasicBlock, next int, use *lockUse, pair *rules.Pair) bool {
	releases := func(instr ssa.Instruction) bool {
		if key, ok := use.releases[instr]; ok {
			return p.isReleaseOf(pair, key)
		}
		if c, ok := instr.(ssa.CallInstruction); ok && c.Common().StaticCallee() != nil {
			for inner, key := range use.releases {
				if inner.Parent() == c.Common().StaticCallee() && inner.Parent().Parent() != nil && p.isReleaseOf(pair, key) {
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
			if use.acquires[instr] {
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

// recordsHolding reports whether the function sets a field that some releaser tests before it releases.
func (j *judgement) recordsHolding(lock lockID) bool {
	if lock.name == "" || !j.goal.isLock() {
		return false
	}
	written := j.pkg.family(j.fn).named
	for _, fn := range j.pkg.releasers(lock, j.site.pair) {
		for instr := range j.pkg.local(fn).locks[lock].releases {
			for b := instr.Block().Idom(); b != nil; b = b.Idom() {
				if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok && isBool(test.Cond.Type()) && valueName(test.Cond) != "" && len(written[valueName(test.Cond)]) > 0 {
					return true
				}
			}
		}
	}
	return false
}

// callersRelease reports whether every caller of fn is in sight and looks at its results before its error.
func (p *Package) callersRelease(fn *ssa.Function) bool {
	calls := p.callers[fn]
	return len(calls) > 0 && !slices.ContainsFunc(calls, func(at ssa.CallInstruction) bool { return !usesResultOnFailure(at) })
}

// usesResultOnFailure reports whether a caller uses another result where the error is, or may be, non-nil.
func usesResultOnFailure(at ssa.CallInstruction) bool {
	if at.Value() == nil {
		return false
	}
	var success *ssa.BasicBlock
	var others []ssa.Instruction
	for _, use := range referrers(at.Value()) {
		result, ok := use.(*ssa.Extract)
		if !ok {
			continue
		}
		if !isError(result.Type()) {
			others = append(others, referrers(result)...)
			continue
		}
		if test, ok := at.Block().Instrs[len(at.Block().Instrs)-1].(*ssa.If); ok {
			for i, succ := range at.Block().Succs {
				if testsFailure(Event{Instr: test, Taken: i != 0}) {
					success = succ
				}
			}
		}
	}
	return slices.ContainsFunc(others, func(use ssa.Instruction) bool {
		_, isStore := use.(*ssa.Store)
		return success == nil || !isStore && !success.Dominates(use.Block())
	})
}

// A lockID names the field or global that a lock is in. It tells apart the fields
// of this package's types; those of others may come from a fact, which has only their names.
type lockID struct {
	name  string
	field *types.Var
}

func (p *Package) lockOf(t *term) lockID {
	for t = t.unbox(); t.isPath(); t = t.base.unbox() {
		if t.step.Kind == summary.Field {
			return p.lockIn(t.step)
		}
	}
	return lockID{name: t.lastGlobal()}
}

// lockAt identifies the last field of a place, or else its global.
func (p *Package) lockAt(place summary.Place) lockID {
	for i, step := range slices.Backward(place.Path) {
		if step.Kind == summary.Field {
			return p.lockIn(&place.Path[i])
		}
	}
	return lockID{name: place.Global}
}

func (p *Package) lockIn(field *summary.Step) lockID {
	if v := field.Var(); v != nil && v.Pkg() == p.ssa.Pkg {
		return lockID{field.Name, v}
	}
	return lockID{name: field.Name}
}
