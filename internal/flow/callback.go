package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// callbackSites returns the sites of a call whose callee runs a literal that
// leaves a handle in a variable of the caller:
//
//	err := device.do(func() status { return C.cudaMalloc(&p, n) })
func (p *Package) callbackSites(instr ssa.CallInstruction, c *callee) []*site {
	var sites []*site
	for i, arg := range instr.Common().Args {
		made, ok := unconverted(arg).(*ssa.MakeClosure)
		if !ok || made.Fn.(*ssa.Function).Parent() == nil || isLoopBody(made.Fn.(*ssa.Function)) || instr.Value() == nil {
			continue
		}
		acquires := p.check(made.Fn.(*ssa.Function))
		for j := range acquires {
			a := &acquires[j]
			if holders := a.Cases[0].Holders; a.On == nil && len(holders) == 1 && holders[0].Root == summary.Free && callsAtOnce(p.summaryOf(c), i) {
				sites = append(sites, &site{instr: instr, callee: c, pair: p.rules.Pair(a.Pair), acquire: a, callback: made})
			}
		}
	}
	return sites
}

// unconverted returns a function as it was before its conversion to a named type.
func unconverted(v ssa.Value) ssa.Value {
	if converted, ok := v.(*ssa.ChangeType); ok {
		return converted.X
	}
	return v
}

// relaySites returns the sites of a call whose callee returns what a function argument acquires:
//
//	f, err := retry(func() (*os.File, error) { return os.Open(name) })
func (p *Package) relaySites(instr ssa.CallInstruction, c *callee) []*site {
	i := relayedParam(c.obj)
	if i < 0 || instr.Value() == nil || callOf(p.summaryOf(c), i) == nil {
		return nil
	}
	arg := unconverted(instr.Common().Args[i])
	if made, ok := arg.(*ssa.MakeClosure); ok {
		arg = made.Fn
	}
	fn, ok := arg.(*ssa.Function)
	if !ok {
		return nil
	}
	return p.summarySites(instr, c, slices.DeleteFunc(slices.Clone(p.acquiresOf(p.calleeOf(fn))), func(a summary.Acquire) bool {
		return a.On != nil || slices.ContainsFunc(a.Cases, goesBeyondResults)
	}))
}

func goesBeyondResults(y summary.Yield) bool {
	return y.Guard.OnInputs() || slices.ContainsFunc(y.Holders, func(h summary.Place) bool { return h.Root != summary.Result })
}

// relayedParam returns i if a generic function returns (T, error), and parameter i is a
// function with those results. No other may be generic: it could be a cache of T. Otherwise it returns -1.
func relayedParam(fn *types.Func) int {
	if fn == nil {
		return -1
	}
	sig := fn.Origin().Signature()
	if sig.Recv() != nil || sig.Results().Len() != 2 || errorIndex(sig) != 1 || !isTypeParam(sig.Results().At(0).Type()) {
		return -1
	}
	found := -1
	for i := range sig.Params().Len() {
		t := sig.Params().At(i).Type()
		if f, ok := t.Underlying().(*types.Signature); ok && found < 0 && types.Identical(f.Results(), sig.Results()) {
			found = i
		} else if mayKeepResults(t) {
			return -1
		}
	}
	return found
}

// mayKeepResults reports whether a parameter of a generic function could serve it as a cache.
func mayKeepResults(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam, *types.Map, *types.Pointer, *types.Chan:
		return true
	case *types.Named:
		return t.TypeArgs() != nil
	}
	return false
}

// callOf returns what a function does with parameter i if it can call it, and is done with it when it returns.
func callOf(sum *summary.Function, i int) *summary.Subject {
	for j, s := range sum.Subjects {
		if e := unite(s.Cases); s.Place.Equal(summary.Place{Root: summary.Param, Index: i}) && s.Release == summary.Call && !e.Escapes && len(e.Holders) == 0 {
			return &sum.Subjects[j]
		}
	}
	return nil
}

// callsAtOnce reports whether a function surely calls parameter i on some path, and is done with it when it returns.
func callsAtOnce(sum *summary.Function, i int) bool {
	s := callOf(sum, i)
	return s != nil && slices.ContainsFunc(s.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta < 0 && !c.Vague })
}

// acquireInCallback returns the branch on which the literal has acquired the
// handle. The callee is taken to fail when the literal does, and a status that
// the literal stores in a variable to say that all went well.
func (f *Follower) acquireInCallback(s *state, c *call, variant int) (branch, bool) {
	yield, literal := f.site.acquire.Cases[variant], f.site.callback.Fn.(*ssa.Function)
	inner := &call{instr: c.instr, callee: f.pkg.calleeOf(literal), free: f.values(s, f.site.callback.Bindings)}
	b := branch{s: s, results: f.unknownResults(c)}
	if i := errorIndex(c.signature()); i >= 0 {
		status := isFalse
		if n := literal.Signature.Results().Len(); n > 0 && !isBool(literal.Signature.Results().At(n-1).Type()) {
			status = yield.Guard.Of(summary.Result, n-1).Truth()
		}
		s.assume(b.results[i], status)
		b.results[i].pinned = true
	}
	f.forget(s, c.args, f.pkg.writesOf(c.callee))
	if !f.begin(s, c, f.newHandle(s, c)) {
		return b, false
	}
	s.ob.variant = variant
	for _, i := range f.pkg.family(literal).assigned[literal] {
		switch t := pointee(literal.FreeVars[i].Type()); {
		case isError(t) || isInteger(t):
			f.write(s, inner.free[i], f.constant(0))
		case isBool(t):
			s.ob.unknown = "a flag that a function literal sets may say whether it was acquired"
			fallthrough
		default:
			f.forgetAt(s, inner.free[i], nil)
		}
	}
	if n := len(b.results); n > 0 && errorIndex(c.signature()) < 0 {
		s.ob.unknown = "the result of " + c.name() + " may say whether it was acquired"
	}
	f.keep(b, inner, yield.Holders[0], s.ob.handle)
	return b, true
}
