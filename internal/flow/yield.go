package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// maxAcquires bounds the obligations that one function passes to its callers.
const maxAcquires = 8

// addYields adds the obligations that a site passes to the callers of its function.
func (j *judgement) addYields(acquires []summary.Acquire) []summary.Acquire {
	for _, o := range j.yields {
		if j.pkg.holdsNothing(j.site) && slices.ContainsFunc(o.holdings, func(h holding) bool { return h.at.Depth() > 0 }) {
			continue
		}
		if o.way != summary.Returns || len(o.doubts) > 0 || o.ob.unknown != "" || len(o.ob.loans) > 0 || o.ob.escaped || o.failedTest {
			continue
		}
		a, ok := j.acquireOf(o)
		if !ok {
			continue
		}
		i := slices.IndexFunc(acquires, func(old summary.Acquire) bool { return sameAcquire(old, a) })
		if i >= 0 {
			acquires[i].Cases = addYield(acquires[i].Cases, a.Cases[0])
			acquires[i].Maybe = acquires[i].Maybe || a.Maybe
			acquires[i].Presumed = acquires[i].Presumed && a.Presumed
		} else if len(acquires) < maxAcquires {
			acquires = append(acquires, a)
		}
	}
	return acquires
}

// acquireOf describes an outcome to callers, if they can follow it.
func (j *judgement) acquireOf(o *outcome) (summary.Acquire, bool) {
	a := summary.Acquire{Pair: j.site.pair.Name, Origin: j.site.origin(), Presumed: j.site.presumed, Maybe: j.site.acquire != nil && j.site.acquire.Maybe}
	yield := summary.Yield{Guard: o.guard}
	inResult := false
	for _, h := range o.holdings {
		if j.goal.isLock() && !h.at.Has(summary.Wrap) {
			continue
		}
		if outlook, _ := j.pkg.prospectOf(h.at.Path, j.site.pair); h.opaque || outlook != releasable || h.value.identity() != o.ob.handle {
			return a, false
		}
		if !j.isCallersToRelease(h.at) {
			return a, false
		}
		yield.Holders = append(yield.Holders, h.at)
		if h.at.Root == summary.Result {
			inResult = true
			a.Maybe = a.Maybe || len(h.at.Path) == 0 && returnsExisting(j.fn, h.at.Index)
			j.describeRelease(&a, h.at)
		}
	}
	returnsItself := j.site.keyed && len(yield.Holders) == 1 && len(yield.Holders[0].Path) == 0 && o.ob.handle.depth == 0
	if len(yield.Holders) == 0 || j.goal.isLock() || returnsItself {
		on, ok := o.ob.handle.toPlace()
		if o.inResult != nil {
			on, ok = *o.inResult, true
		}
		if ok && !on.Has(summary.Element) && on.Depth() <= maxDepth {
			a.On = &on
		} else if len(yield.Holders) == 0 || j.goal.isLock() && yield.Holders[0].Depth() > 0 {
			return a, false // a release in some field of a result is a hook, and not the caller's to call
		}
		if len(yield.Holders) == 0 {
			yield.Holders = j.hiddenReleasers()
		}
	}
	if i := errorIndex(j.fn.Signature); i >= 0 && (inResult || !j.seeded) {
		if !yield.Guard.Of(summary.Result, i).Has(0) {
			return a, false
		}
		yield.Guard = slices.DeleteFunc(slices.Clone(yield.Guard), func(c summary.Cond) bool { return c.Root == summary.Result && c.Index == i })
		yield.Guard = append(yield.Guard, summary.Cond{Root: summary.Result, Index: i, Range: isFalse})
	}
	a.Cases = []summary.Yield{yield}
	return a, len(yield.Holders) <= maxHolders
}

// holdsNothing reports whether a site makes a context that needs no cancelling
// from the owner of a struct. The standard library ends its parent, as it does
// a request's or a test's, or it has no parent, no timer and no goroutine.
func (p *Package) holdsNothing(st *site) bool {
	at, ok := st.instr.(*ssa.Call)
	if !ok || st.op == nil || !st.pair.ByCall || len(at.Call.Args) == 0 || !isNamed(at.Call.Args[0].Type(), "context", "Context") {
		return false
	}
	parent, ok := at.Call.Args[0].(*ssa.Call)
	if !ok {
		return false
	}
	from := p.staticCallee(&parent.Call)
	if from == nil || from.obj == nil || !p.isStandard(from.obj.Pkg()) || from.sig.Params().Len() > 0 {
		return false
	}
	return from.method != "" || len(at.Call.Args) == 1 && !startsGoroutine(at.Parent())
}

func startsGoroutine(fn *ssa.Function) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *ssa.BasicBlock) bool {
		return slices.ContainsFunc(b.Instrs, func(instr ssa.Instruction) bool {
			_, ok := instr.(*ssa.Go)
			return ok
		})
	})
}

// isCallersToRelease reports whether a caller is expected to release what is at a place.
func (j *judgement) isCallersToRelease(at summary.Place) bool {
	switch {
	case at.Root == summary.Param:
		// What a handle acquires as it works is released with it.
		// So is what it acquires several calls down.
		indirect := j.site.acquire != nil && slices.ContainsFunc(j.site.acquire.Cases[0].Holders, func(h summary.Place) bool { return h.Root != summary.Result })
		return at.Depth() == 0 || !indirect && !j.pkg.isHandleType(j.fn.Params[at.Index].Type())
	case at.Root != summary.Result:
		return true
	}
	t := j.fn.Signature.Results().At(at.Index).Type()
	if len(at.Path) == 0 {
		return j.pkg.offersRelease(t, j.site.pair)
	}
	return at.Path[0].Kind != summary.Wrap ||
		slices.ContainsFunc(j.pkg.releasingMethods(t), func(key string) bool { return slices.Contains(at.Path[0].Methods, key) })
}

// hiddenReleasers returns the results of interface type, whose methods may release a lock that is returned held.
func (j *judgement) hiddenReleasers() []summary.Place {
	var holders []summary.Place
	for i := range j.fn.Signature.Results().Len() {
		t := j.fn.Signature.Results().At(i).Type()
		if methods := j.pkg.releasingMethods(t); isInterfaceOrFunc(t) && len(methods) > 0 {
			holders = append(holders, summary.Place{Root: summary.Result, Index: i}.Then(summary.Step{Kind: summary.Wrap, Methods: methods}))
		}
	}
	return holders
}

func sameAcquire(a, b summary.Acquire) bool {
	return a.Pair == b.Pair && (a.On == nil) == (b.On == nil) && (a.On == nil || a.On.Equal(*b.On)) &&
		slices.EqualFunc(a.Cases[0].Holders, b.Cases[0].Holders, summary.Place.Equal)
}

func addYield(cases []summary.Yield, y summary.Yield) []summary.Yield {
	for i, old := range cases {
		if merged, ok := old.Guard.Merge(y.Guard); ok {
			y.Guard = merged
			return addYield(slices.Delete(cases, i, i+1), y)
		}
	}
	if len(cases) == maxCases {
		return cases
	}
	return append(cases, y)
}

// returnsExisting reports whether result i of fn can be a value that it was given or found, such as os.Stdin.
func returnsExisting(fn *ssa.Function, i int) bool {
	seen := map[ssa.Value]bool{}
	var existing func(v ssa.Value) bool
	existing = func(v ssa.Value) bool {
		if seen[v] {
			return false
		}
		seen[v] = true
		switch v := v.(type) {
		case *ssa.Phi:
			return slices.ContainsFunc(v.Edges, existing)
		case *ssa.MakeInterface:
			return existing(v.X)
		case *ssa.ChangeInterface:
			return existing(v.X)
		case *ssa.UnOp:
			_, isGlobal := v.X.(*ssa.Global)
			_, isField := v.X.(*ssa.FieldAddr)
			return isGlobal || isField
		case *ssa.Parameter, *ssa.Lookup, *ssa.Function:
			return true
		}
		return false
	}
	found := 0
	all := returns(fn)
	for _, ret := range all {
		found += int(bit(existing(returned(ret, i))))
	}
	nonNil := len(slices.DeleteFunc(all, func(ret *ssa.Return) bool { return isConstant(returned(ret, i)) }))
	return found > 0 && (found < nonNil || len(seen) > nonNil+1)
}

// isEverReleased reports whether some function of the package releases a handle of pair.
func (p *Package) isEverReleased(pair *rules.Pair) bool {
	for _, fn := range p.usersOf(nil) {
		for _, use := range p.local(fn).locks {
			for _, key := range use.releases {
				if p.isReleaseOf(pair, key) {
					return true
				}
			}
		}
	}
	return false
}
