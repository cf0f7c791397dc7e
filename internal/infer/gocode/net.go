package gocode

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// The bounds keep the work linear, and a function that reaches half its package from matching any other.
const (
	maxDepth = 5  // calls between a function and its deeds
	maxDeeds = 96 // of one function; the nearest are kept
)

// An act is a deed at an instruction of the function itself.
type act struct {
	deed
	at ssa.Instruction
}

// deedsOf returns what fn has done when it succeeds: its deeds, less those that it undoes itself.
func (in *reader) deedsOf(fn *ssa.Function) []deed {
	if deeds, ok := in.net[fn]; ok {
		return deeds
	}
	in.net[fn] = nil // a call that leads back here adds nothing
	var acts []act
	byEffect := map[effect][]ssa.Instruction{}
	for instr := range instructions(fn) {
		if isConditionalDefer(instr) {
			continue
		}
		for _, d := range in.deedsAt(instr) {
			acts, byEffect[d.effect()] = append(acts, act{d, instr}), append(byEffect[d.effect()], instr)
		}
	}
	var deeds []deed
	seen, left := map[deed]bool{}, map[effect]bool{}
	for _, a := range acts {
		flat := a.deed
		flat.depth = 0
		if !seen[flat] && !isUndone(a, byEffect[effect{a.verb.opposite(), a.place}]) {
			seen[flat], left[a.effect()], deeds = true, true, append(deeds, a.deed)
		}
	}
	// A lock that is taken and given up under one condition is left in both directions.
	deeds = slices.DeleteFunc(deeds, func(d deed) bool { return d.verb <= lowers && left[effect{d.verb.opposite(), d.place}] })
	slices.SortStableFunc(deeds, func(a, b deed) int { return a.depth - b.depth })
	in.net[fn] = slices.Clone(deeds[:min(len(deeds), maxDeeds)])
	return in.net[fn]
}

// An effect is a deed, however the function comes by its place.
type effect struct {
	verb verb
	place
}

func (d deed) effect() effect { return effect{d.verb, d.place} }

// isConditionalDefer reports whether instr defers a literal that starts with a test of an error or a flag.
// Such a literal undoes the function's work only if that fails.
func isConditionalDefer(instr ssa.Instruction) bool {
	deferred, ok := instr.(*ssa.Defer)
	if !ok {
		return false
	}
	literal := deferred.Call.StaticCallee()
	if literal == nil || literal.Parent() == nil || len(literal.Blocks) < 2 {
		return false
	}
	test, ok := literal.Blocks[0].Instrs[len(literal.Blocks[0].Instrs)-1].(*ssa.If)
	if !ok {
		return false
	}
	tested := test.Cond
	if comparison, ok := tested.(*ssa.BinOp); ok {
		tested = comparison.X
	}
	load, ok := tested.(*ssa.UnOp)
	if !ok {
		return false
	}
	_, isCaptured := load.X.(*ssa.FreeVar)
	return isCaptured
}

// isUndone reports whether an act only undoes an opposite one, or is undone on each path that succeeds.
func isUndone(a act, opposites []ssa.Instruction) bool {
	if len(opposites) == 0 {
		return false
	}
	block := a.at.Block()
	i := slices.Index(block.Instrs, a.at)
	isOpposite := func(instr ssa.Instruction) bool { return instr != a.at && slices.Contains(opposites, instr) }
	comesFirst := func(other ssa.Instruction) bool { return other.Block() != block && other.Block().Dominates(block) }
	// Emptying a place does not undo filling it again.
	canBeSecond := a.verb != enters && a.verb != holds
	if canBeSecond && (slices.ContainsFunc(block.Instrs[:i], isOpposite) || slices.ContainsFunc(opposites, comesFirst)) {
		return true
	}
	seen := map[*ssa.BasicBlock]bool{}
	var succeeds func(instrs []ssa.Instruction, b *ssa.BasicBlock) bool
	succeeds = func(instrs []ssa.Instruction, b *ssa.BasicBlock) bool {
		if slices.ContainsFunc(instrs, isOpposite) {
			return false
		}
		if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok {
			return !isFailure(ret) || len(ret.Results) == 1 && len(returns(b.Parent())) == 1
		}
		return slices.ContainsFunc(b.Succs, func(next *ssa.BasicBlock) bool {
			isNew := !seen[next]
			seen[next] = true
			return isNew && succeeds(next.Instrs, next)
		})
	}
	return !succeeds(block.Instrs[i:], block)
}

// does reports whether some deed has a verb.
func does(deeds []deed, v verb) bool {
	return slices.ContainsFunc(deeds, func(d deed) bool { return d.verb == v })
}

// doesAt reports whether some deed has one of the verbs, at a place.
func doesAt(deeds []deed, at place, verbs ...verb) bool {
	return slices.ContainsFunc(deeds, func(d deed) bool { return d.place == at && slices.Contains(verbs, d.verb) })
}
