package flow

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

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
		return cmp.Or(p.lastFieldID(s.Place.Path), s.Place.Global) == name && p.isReleaseOf(pair, s.Release) &&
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

// lockName returns the field or global that names the lock t.
func (p *Package) lockName(t *term) string {
	path, _ := t.steps()
	return cmp.Or(p.lastFieldID(path), t.lastField())
}

// lastFieldID names the last field of a path. It tells apart the fields of this
// package's types; those of others may come from a fact, which has only their names.
func (p *Package) lastFieldID(path []summary.Step) string {
	for _, step := range slices.Backward(path) {
		if v := step.Var(); v != nil && v.Pkg() == p.ssa.Pkg {
			return fmt.Sprint(step.Name, "@", v.Pos())
		} else if step.Kind == summary.Field {
			return step.Name
		}
	}
	return ""
}
