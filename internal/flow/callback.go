package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/summary"
)

// callbackSites returns the sites of a call whose callee runs a literal that
// leaves a handle in a variable of the caller:
//
//	err := device.do(func() status { return C.cudaMalloc(&p, n) })
func (p *Package) callbackSites(instr ssa.CallInstruction, c *callee) []*site {
	var sites []*site
	for i, arg := range instr.Common().Args {
		if converted, ok := arg.(*ssa.ChangeType); ok {
			arg = converted.X
		}
		made, ok := arg.(*ssa.MakeClosure)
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

// callsAtOnce reports whether a function calls parameter i, and is done with it when it returns.
func callsAtOnce(sum *summary.Function, i int) bool {
	return slices.ContainsFunc(sum.Subjects, func(s summary.Subject) bool {
		if e := unite(s.Cases); !s.Place.Equal(summary.Place{Root: summary.Param, Index: i}) || s.Release != summary.Call || e.Escapes || len(e.Holders) > 0 {
			return false
		}
		return slices.ContainsFunc(s.Cases, func(c summary.Case) bool { return c.Way == summary.Returns && c.Delta < 0 && !c.Vague })
	})
}

// acquireInCallback returns the branch on which the literal has acquired the
// handle. The callee is taken to fail when the literal does, and a status that
// the literal stores in a variable to say that all went well.
func (r *run) acquireInCallback(s *state, c *call, variant int) (branch, bool) {
	yield, literal := r.site.acquire.Cases[variant], r.site.callback.Fn.(*ssa.Function)
	inner := &call{instr: c.instr, callee: r.pkg.calleeOf(literal), free: r.values(s, r.site.callback.Bindings)}
	b := branch{s: s, results: r.unknownResults(c)}
	if i := errorIndex(c.signature()); i >= 0 {
		status := isFalse
		if n := literal.Signature.Results().Len(); n > 0 && !isBool(literal.Signature.Results().At(n-1).Type()) {
			status = yield.Guard.Of(summary.Result, n-1).Truth()
		}
		s.assume(b.results[i], status)
		b.results[i].pinned = true
	}
	r.forget(s, c.args, r.pkg.writesOf(c.callee))
	if !r.begin(s, c, r.newHandle(s, c)) {
		return b, false
	}
	s.ob.variant = variant
	for _, i := range r.pkg.family(literal).assigned[literal] {
		switch t := pointee(literal.FreeVars[i].Type()); {
		case isError(t) || isInteger(t):
			r.write(s, inner.free[i], r.constant(0))
		case isBool(t):
			s.ob.unknown = "a flag that a function literal sets may say whether it was acquired"
			fallthrough
		default:
			r.forgetAt(s, inner.free[i], nil)
		}
	}
	if n := len(b.results); n > 0 && errorIndex(c.signature()) < 0 {
		s.ob.unknown = "the result of " + c.name() + " may say whether it was acquired"
	}
	r.keep(b, inner, yield.Holders[0], s.ob.handle)
	return b, true
}
