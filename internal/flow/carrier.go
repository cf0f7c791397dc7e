package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A carrier is a value out of which the handle can be got again, as a span out of a context:
//
//	ctx, _ = tracer.Start(ctx, "step")
//	defer trace.SpanFromContext(ctx).End()
//
// It is less than a holder. Nearly every call is given a context and many keep it
// for a while, so passing one says nothing of who releases. Only a release through
// it counts, and the function's own return, store or send of it.

// carries reports whether t is a carrier of the handle.
func (s *state) carries(t *term) bool {
	return s.ob.handle != nil && t.identity().carried == s.ob.handle
}

// makeCarriers makes a carrier of each result of c that is of the pair's carrier
// type or, like a request, has a field of it. A result that existed before is left alone.
func (f *Follower) makeCarriers(b branch, c *call) {
	if f.site.pair.Carrier == "" {
		return
	}
	for i, result := range b.results {
		result = result.identity()
		isNew := result.kind == symbol && !result.rooted() && !slices.Contains(c.args, result)
		if isNew && canCarry(c.signature().Results().At(i).Type(), f.site.pair.Carrier) {
			result.carried = b.s.ob.handle
		}
	}
}

func canCarry(t types.Type, carrier string) bool {
	is := func(t types.Type) bool { return types.TypeString(types.Unalias(t), nil) == carrier }
	if fields, ok := pointee(t).Underlying().(*types.Struct); ok {
		for f := range fields.Fields() {
			if is(f.Type()) {
				return true
			}
		}
	}
	return is(t)
}

// passCarrier follows the handle into the results of a call that is given it or a
// carrier, as context.WithTimeout is. A call that acquires puts its own handle there.
func (f *Follower) passCarrier(b branch, c *call) {
	if f.site.pair.Carrier == "" || b.s.ob.count == 0 || f.acquiresSamePair(c) {
		return
	}
	if slices.ContainsFunc(c.args, func(arg *term) bool { return b.s.carries(arg) || b.s.isHandle(arg) }) {
		f.makeCarriers(b, c)
	}
}

func (f *Follower) acquiresSamePair(c *call) bool {
	instr, ok := c.instr.(ssa.CallInstruction)
	return ok && slices.ContainsFunc(f.pkg.callSites(instr), func(st *site) bool { return st.pair == f.site.pair })
}

// unwrap makes the result of a call such as SpanFromContext the carrier that it is
// given. So a helper that releases through its parameter has that in its summary.
func (r *run) unwrap(b branch, c *call) {
	carrier := c.callee.rule().Unwraps
	if carrier == nil || len(b.results) == 0 {
		return
	}
	if b.results[0] = r.selected(b, c, *carrier); b.s.carries(b.results[0]) {
		b.results[0] = b.s.ob.handle
	}
}

// Returning hands the handle over if a carrier outlives the function.
// Callers drop the results that come with an error.
func (f *Follower) Returning(s *state, results []*term) {
	if f.site.pair.Carrier == "" || s.ob.count == 0 {
		return
	}
	if i := errorIndex(f.fn.Signature); i >= 0 && !s.admits(results[i], isFalse) {
		results = nil
	}
	// If the handle itself goes to the callers, they are told that they owe it.
	isResult := func(h holding) bool { return h.at.Root == summary.Result && len(h.at.Path) == 0 }
	if len(f.holdings(s, results, s.carries)) > 0 && !slices.ContainsFunc(f.holdings(s, results, s.isHandle), isResult) {
		f.HandOver(s, false)
	}
}

// publishesCarrier reports whether t is a carrier that the function itself stores out of sight or sends.
func (s *state) publishesCarrier(t *term) bool {
	if !s.carries(t) {
		return false
	}
	switch s.current().(type) {
	case *ssa.Store, *ssa.MapUpdate, *ssa.Send, *ssa.Select:
		return true
	}
	return false
}
