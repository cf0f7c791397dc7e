package flow

import (
	"cmp"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

// isFailure reports whether a guard says that a function's trailing error is not nil, or its trailing bool false.
func isFailure(sig *types.Signature, guard summary.Guard) bool {
	last := sig.Results().Len() - 1
	if last < 0 {
		return false
	}
	known, t := guard.Of(summary.Result, last), sig.Results().At(last).Type()
	return isError(t) && !known.Has(0) || isBool(t) && known.IsZero()
}

// mayFail reports whether an outcome is not plainly a success.
func mayFail(fn *ssa.Function, o *outcome) bool {
	if isFailure(fn.Signature, o.guard) {
		return true
	}
	// A function with no error to return gives up by returning early.
	if errorIndex(fn.Signature) < 0 {
		return slices.ContainsFunc(o.trace.events(), func(e Event) bool { return e.Kind == Branch && testsFailure(e) })
	}
	return false
}

// testsFailure reports whether a branch is the one on which an error is not nil.
func testsFailure(e Event) bool {
	test, ok := e.Instr.(*ssa.If).Cond.(*ssa.BinOp)
	return ok && isError(test.X.Type()) && isConstant(test.Y) && e.Taken == (test.Op.String() == "!=")
}

// lessIntended removes the debts on which a function means to return holding a
// lock or a count, and passes those to its callers.
func (j *judgement) lessIntended(debts []debt) []debt {
	var held []*outcome
	for _, d := range debts {
		if d.way == summary.Returns && d.why == Exit && d.panicked == nil {
			held = append(held, d.outcome)
		}
	}
	if len(held) == 0 {
		return debts
	}
	handle := held[0].ob.handle
	if j.recordsHolding(held[0].ob.lock) {
		j.undecided("a field records whether it is held")
		return nil
	}
	intended := j.intended(held)
	switch {
	case len(intended) == 0 || j.isSignal():
	case !handle.rooted():
		j.undecided("the function returns holding it, and callers cannot name it")
	default:
		j.yields = append(j.yields, intended...)
	}
	return slices.DeleteFunc(debts, func(d debt) bool { return slices.Contains(intended, d.outcome) })
}

// intended returns the outcomes of held that a caller can tell from those that
// release, if there is evidence that the caller is to release.
func (j *judgement) intended(held []*outcome) []*outcome {
	if j.pkg.declaresAcquire(j.fn) {
		return held
	}
	byCaller := j.pkg.callerReleases(j.fn, held[0].ob.lock, j.site.pair)
	if !byCaller && !j.hasOtherEvidence(held[0]) {
		return nil
	}
	fails := func(o *outcome) bool { return isFailure(j.fn.Signature, o.guard) }
	var settled []*outcome
	for _, o := range j.outcomes {
		if o.check == "" && o.reason == Exit && o.way == summary.Returns && o.panicked == nil && !o.ob.failed && len(o.doubts) == 0 &&
			(o.ob.count == 0 || len(o.holdings) > 0 && !j.isLock()) {
			settled = append(settled, o)
		}
	}
	return slices.DeleteFunc(slices.Clone(held), func(o *outcome) bool {
		if len(settled) == 0 {
			return fails(o) && !byCaller && slices.ContainsFunc(held, func(other *outcome) bool { return !fails(other) }) && errorIndex(j.fn.Signature) >= 0
		}
		return fails(o) && !byCaller || slices.ContainsFunc(settled, func(other *outcome) bool {
			return other.guard.Overlaps(o.guard) || !byCaller && !fails(other) && !returnsNil(j.fn, other)
		})
	})
}

// returnsNil reports whether an outcome says "not found" with a first result that is zero.
func returnsNil(fn *ssa.Function, o *outcome) bool {
	return errorIndex(fn.Signature) != 0 && o.guard.Of(summary.Result, 0).IsZero()
}

func (j *judgement) hasOtherEvidence(o *outcome) bool {
	handle, pair := o.ob.handle, j.site.pair
	switch {
	case o.ob.lock != "" && j.pkg.hasReleaser(o.ob.lock, pair, j.fn):
		return true
	case j.releases:
		return false
	case pair.Kind == rules.Resource:
		return !handle.object().local // a binding of the acquire
	case pair.Kind == rules.Refcount && (handle.depth > 0 || !handle.rooted() && isUsedOnce(handle.origin)):
		return true // it retains on behalf of an owner
	}
	return o.ob.lock == "" && !handle.object().local && j.doesNothingElse()
}

func isUsedOnce(v ssa.Value) bool { return v == nil || len(referrers(v)) <= 1 }

// doesNothingElse reports whether the acquire is the function's only call or store.
func (j *judgement) doesNothingElse() bool {
	for _, b := range j.fn.Blocks {
		for _, instr := range b.Instrs {
			switch instr := instr.(type) {
			case *ssa.Store, *ssa.MapUpdate, *ssa.Go, *ssa.Send:
				return false
			case *ssa.Call:
				if _, isBuiltin := instr.Call.Value.(*ssa.Builtin); !isBuiltin && instr != j.site.instr {
					return false
				}
			}
		}
	}
	return true
}

// declaresAcquire reports whether a rule says that fn acquires or retains.
func (p *Package) declaresAcquire(fn *ssa.Function) bool {
	c := p.calleeOf(fn)
	return c.has(rules.Acquire) || c.has(rules.Retain)
}

// releasers returns the functions whose job is to release the lock name: they never acquire it first.
func (p *Package) releasers(name string, pair *rules.Pair) []*ssa.Function {
	var found []*ssa.Function
	for _, fn := range p.lockUsers[name] {
		use := p.functions[fn].locks[name]
		if fn.Parent() != nil && p.acquiresLock(outermost(fn), name) {
			continue
		}
		if len(use.acquires) == 0 && slices.ContainsFunc(slices.Collect(maps.Values(use.releases)), func(key string) bool { return p.isReleaseOf(pair, key) }) ||
			p.releasesAtEntry(fn, name, pair) && p.reachesRelease(fn.Blocks[0], 0, use, pair) {
			found = append(found, fn)
		}
	}
	return found
}

func (p *Package) acquiresLock(fn *ssa.Function, name string) bool {
	f := p.functions[fn]
	return f != nil && f.locks[name] != nil && len(f.locks[name].acquires) > 0
}

// releasesAtEntry reports whether fn returns having released a lock that its caller held.
func (p *Package) releasesAtEntry(fn *ssa.Function, name string, pair *rules.Pair) bool {
	return slices.ContainsFunc(p.functions[fn].summary.Subjects, func(s summary.Subject) bool {
		return cmp.Or(lastFieldID(s.Place.Path), s.Place.Global) == name && p.isReleaseOf(pair, s.Release) &&
			slices.ContainsFunc(s.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta < 0 && !c.Vague })
	})
}

func (p *Package) hasReleaser(name string, pair *rules.Pair, except *ssa.Function) bool {
	return slices.ContainsFunc(p.releasers(name, pair), func(fn *ssa.Function) bool { return fn != except })
}

// callerReleases reports whether some caller of fn goes on to release the lock without taking it itself.
func (p *Package) callerReleases(fn *ssa.Function, name string, pair *rules.Pair) bool {
	for _, at := range p.callers[fn] {
		caller := at.Parent()
		for p.family(caller).runsInPlace(caller) && p.functions[caller] == nil {
			caller = caller.Parent()
		}
		if p.functions[caller] == nil {
			continue
		}
		for lock, use := range p.functions[caller].locks {
			if (lock == name || name == "") && p.reachesRelease(at.Block(), slices.Index(at.Block().Instrs, ssa.Instruction(at))+1, use, pair) {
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
func (j *judgement) recordsHolding(name string) bool {
	if name == "" || !j.isLock() {
		return false
	}
	written := j.pkg.family(j.fn).named
	for _, fn := range j.pkg.releasers(name, j.site.pair) {
		for instr := range j.pkg.functions[fn].locks[name].releases {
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
