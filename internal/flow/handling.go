package flow

import (
	"go/ast"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/rules"
)

// Handling says how a function treats a handle on all its paths. A [Report] shows
// one path, and its advice must not spoil the others.
type Handling struct {
	// Releases are the calls and defer statements that release it on some path.
	Releases []ssa.Instruction
	// Commits says that some path may use a release that commits.
	Commits bool
	// HandsOver says that it outlives the function on some path, as is meant.
	HandsOver bool
	// LeaksOnSuccess says that it is lost on a path that does not plainly fail.
	LeaksOnSuccess bool
	// InLoop says that the acquire can run again before the function returns.
	InLoop bool
}

// effectOfKey returns the effect of the release of pair that a summary lists under key.
func effectOfKey(pair *rules.Pair, key string) rules.Effect {
	for _, name := range pair.Releases {
		if name == key || strings.HasPrefix(key, ".") && strings.HasSuffix(name, ")"+key) {
			return pair.EffectOf(name)
		}
	}
	return 0
}

// hasEffects reports whether it matters to pair if a path fails or succeeds.
func hasEffects(pair *rules.Pair) bool {
	return slices.ContainsFunc(pair.Releases, func(name string) bool {
		return pair.EffectOf(name) == rules.Commits || pair.EffectOf(name) == rules.Destroys
	})
}

// addHandling gives each report the [Handling] of its handle.
func (j *judgement) addHandling() {
	if len(j.verdict.Reports) == 0 {
		return
	}
	h := j.handling
	h.HandsOver = h.HandsOver || len(j.yields) > 0
	h.Commits = h.Commits || j.over // not every path was seen
	for _, o := range j.outcomes {
		if o.check != "" || o.ob.count == 0 || len(o.doubts) > 0 {
			continue
		}
		if len(o.ob.loans) > 0 || o.ob.unknown != "" {
			h.Commits = true // out of sight
		} else if o.panicked == nil && len(o.holdings) == 0 && hasEffects(j.site.pair) && !mayFail(j.fn, o) {
			h.LeaksOnSuccess = true
		}
	}
	for i := range j.verdict.Reports {
		r := &j.verdict.Reports[i]
		at := InSource(r.At)
		h.InLoop = j.pkg.loopAround(at, anyLoop) != nil || isLoopBody(at.Parent())
		r.Handling = h
	}
}

// InSource returns the instruction that stands for instr in the function that the user
// wrote. cgo moves a call that passes pointers into a literal, which it calls on the spot.
func InSource(instr ssa.Instruction) ssa.Instruction {
	fn := instr.Parent()
	literal, ok := fn.Syntax().(*ast.FuncLit)
	if !ok || !cgo.IsWrapper(literal) {
		return instr
	}
	for _, block := range fn.Parent().Blocks {
		for _, outer := range block.Instrs {
			if call, ok := outer.(*ssa.Call); ok && call.Call.StaticCallee() == fn {
				return call
			}
		}
	}
	return instr
}
