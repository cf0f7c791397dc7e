package state

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/term"
)

// Carries reports whether t is a carrier of the handle: a value out of which
// the handle can be got again, as a span can out of a context.
//
//	ctx, _ = tracer.Start(ctx, "step")
//	defer trace.SpanFromContext(ctx).End()
//
// A carrier is less than a holder. Nearly every call is given a context and many keep it
// for a while, so passing one says nothing of who releases. Only a release through
// it counts, and the function's own return, store or send of it.
func (s *State) Carries(t *term.Term) bool {
	return s.Ob.Handle != nil && t.Identity().Carried == s.Ob.Handle
}

// PublishesCarrier reports whether t is a carrier that the function itself stores or sends.
// Its caller knows that t goes out of sight, and this tells that from a callee's keeping it.
func (s *State) PublishesCarrier(t *term.Term) bool {
	if !s.Carries(t) {
		return false
	}
	switch s.Current().(type) {
	case *ssa.Store, *ssa.MapUpdate, *ssa.Send, *ssa.Select:
		return true
	}
	return false
}
