package gocode

import (
	"fmt"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/rules"
)

// inferPools adds the pairs whose acquire draws a value from a pool, and whose release puts it back.
// The value can be of any type.
func (in *inference) inferPools() {
	var pools []place
	putters := map[place][]release{}
	for _, fn := range in.funcs {
		if !startsWith(objectOf(fn), returningVerbs) || in.isRuled(objectOf(fn)) {
			continue
		}
		for _, d := range in.deedsOf(fn) {
			r := release{fn, slices.Index(fn.Params, d.given)}
			isPut := d.verb == recycles || d.verb == enters || d.verb == sends && in.buffered[d.place] != nil
			if isPut && d.variable != nil && r.operand >= 0 && r.operand <= 1 && isShapedLikeRelease(r) && (r.operand == 0 || fn.Signature.Recv() != nil) {
				pools, putters[d.place] = appendNew(pools, d.place), appendNew(putters[d.place], r)
			}
		}
	}
	for _, pool := range pools {
		slices.SortStableFunc(putters[pool], compareReleases)
		in.inferPool(pool, putters[pool])
	}
}

func (in *inference) inferPool(pool place, putters []release) {
	c := &candidate{releases: putters}
	handle := putters[0].fn.Params[putters[0].operand].Type()
	byOwed := map[rules.Owed]*pair{}
	for _, fn := range in.funcs {
		r := result{fn, 0}
		if fn.Signature.Results().Len() == 0 || !types.Identical(r.typ(), handle) && (namedOf(handle) == nil || namedOf(r.typ()) != namedOf(handle)) {
			continue
		}
		owed, ok := in.owedTo(pool, r, c.releaseObjects())
		if !ok || in.isRuled(objectOf(fn)) || in.isClaimed(r) {
			continue
		}
		if byOwed[owed] == nil {
			byOwed[owed] = in.newPool(pool, putters, owed)
		}
		why := fmt.Sprintf("%s takes it from %s, to which %s gives it back", fn.Name(), pool, putters[0].fn.Name())
		byOwed[owed].add(rules.Acquire, objectOf(fn), rules.Declaration{Evidence: why})
	}
}

func (in *inference) newPool(pool place, putters []release, owed rules.Owed) *pair {
	name := pool.String()
	if handle := namedOf(putters[0].fn.Params[putters[0].operand].Type()); handle != nil && handle.Pkg() == in.SSA.Pkg {
		name = handle.Name()
	}
	p := in.newPair(name, owed)
	// The next taker has it from then on, so any use is a fault, unless the release can decline.
	if !slices.ContainsFunc(putters, func(r release) bool { return !in.alwaysPuts(r, pool) }) {
		p.traits.Repeat, p.traits.Uses = false, ""
	}
	for _, r := range putters {
		p.add(rules.Release, objectOf(r.fn), r.declaration())
	}
	return p
}

// alwaysPuts reports whether each call of a release puts its operand in a pool, or else drops it for its size or as nil.
// A count or a flag could make it the last of several calls that does.
func (in *inference) alwaysPuts(r release, pool place) bool {
	if r.operand == 0 && r.fn.Signature.Recv() != nil {
		return len(r.fn.Blocks) == 1 && slices.ContainsFunc(in.deedsOf(r.fn), func(d deed) bool { return d.place == pool && d.depth == 0 })
	}
	return !does(in.deedsOf(r.fn), lowers)
}

// owedTo reports whether a result is drawn from a pool, and how strictly it is owed back.
// A fixed stock must get each value back. A pool that makes more only saves work, and its author says whether that matters.
func (in *inference) owedTo(pool place, r result, releases []*types.Func) (rules.Owed, bool) {
	o, obj := in.originOf(r), objectOf(r.fn)
	isPopped := slices.Contains(o.stocks, pool) && doesAt(in.deedsOf(r.fn), pool, removes)
	isLent := slices.ContainsFunc(o.stocks, func(stock place) bool { return stock != pool })
	makesMore := o.isNew || o.isOpaque || len(o.params) > 0 || is(pool.variableType(), "sync", "Pool")
	said := demandOfAny(docOf(r.fn), releases)
	switch {
	case !slices.Contains(o.pools, pool) && !isPopped, isLent:
		return 0, false
	case !makesMore:
		return rules.Always, in.isStocked(pool) // otherwise it is a queue
	case said == waives:
		return rules.Never, true
	case said == requires:
		return rules.Always, true
	case said == mentions, obj.Exported() && startsWith(obj, takingVerbs):
		return rules.IfPaired, true
	}
	return rules.Never, true
}

// isStocked reports whether some function fills a place, in a loop, with values that it makes.
func (in *inference) isStocked(pool place) bool {
	isMade := func(v ssa.Value) bool {
		return slices.ContainsFunc(in.sources(v), func(source ssa.Value) bool { return in.originOfValue(source).isNew })
	}
	for _, fn := range in.funcs {
		for instr := range instructions(fn) {
			var to ssa.Value
			var values []ssa.Value
			switch instr := instr.(type) {
			case *ssa.Send:
				to, values = instr.Chan, []ssa.Value{instr.X}
			case *ssa.Store:
				if to, values = instr.Addr, []ssa.Value{instr.Val}; isAppend(instr.Val) {
					values = appended(instr.Val.(*ssa.Call))
				}
			}
			if to != nil && inLoop(instr.Block()) && in.locate(to).place == pool && !in.locate(to).isShared(fn) && slices.ContainsFunc(values, isMade) {
				return true
			}
		}
	}
	return false
}

func isAppend(v ssa.Value) bool {
	call, ok := v.(*ssa.Call)
	return ok && isBuiltin(&call.Call, "append")
}
