package effects

import (
	"cmp"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// Escape hands t, and all that it holds, over to something out of sight. Global says that this is a package-level variable.
func (a *Applier) Escape(s *state.State, t *term.Term, global bool) {
	a.GiveAway(s, t, Cover{}, func(leaf *term.Term, under Cover) { a.escapeLeaf(s, leaf, under, global) })
	// A literal that only uses the handle keeps it for good, too, if it is kept for good.
	isStillOwed := s.Ob.Count > 0 && !s.Ob.Escaped && !a.Goal.IsLock()
	if global && isStillOwed && s.Reaches(t) {
		a.Client.HandOver(s, true)
	}
}

// escapeUnsealed is [Applier.Escape] for an object, or a part of it, that one of its own methods
// passes around, as a decoder does. That gives no owner to what is sealed in it.
func (a *Applier) escapeUnsealed(s *state.State, t *term.Term) {
	a.GiveAway(s, t, Cover{}, func(leaf *term.Term, under Cover) {
		if !under.sealed {
			a.escapeLeaf(s, leaf, under, false)
		}
	})
}

func (a *Applier) escapeLeaf(s *state.State, leaf *term.Term, under Cover, global bool) {
	a.Client.Escaped(leaf, global)
	if givesHandle := s.Ob.Handle != nil && a.passesHandle(s, leaf, under); givesHandle || s.PublishesCarrier(leaf) {
		a.Client.HandOver(s, global)
	}
}

// passesHandle reports whether whoever is given leaf could be meant to release the handle.
// For a lock that takes a way to unlock it: passing s does not pass the duty to call s.mu.Unlock.
func (a *Applier) passesHandle(s *state.State, leaf *term.Term, under Cover) bool {
	return s.IsHandle(leaf) && (under.wrapped || !a.Goal.IsLock())
}

// Lend gives t, and all that can be got out of it, to a call that cannot be resolved. If that includes
// the handle, the obligation gets the loan and keeps its count: whether the callee took it is judged later.
func (a *Applier) Lend(s *state.State, t *term.Term, l state.Loan) {
	a.GiveAway(s, t, Cover{}, func(leaf *term.Term, under Cover) {
		if under.sealed {
			return
		}
		a.Client.Lent(leaf)
		if s.Ob.Count > 0 && a.passesHandle(s, leaf, under) && !slices.Contains(s.Ob.Loans, l) {
			s.Ob.Loans = append(slices.Clip(s.Ob.Loans), l)
		}
	})
}

// A Cover says what lies between a value and something that it holds. The zero Cover is nothing.
type Cover struct {
	wrapped bool // the nearest interface or function has a way to release it
	sealed  bool // a field that its package neither releases nor hands on
}

// GiveAway visits all that t holds. The objects on the way become shared, and
// the function values are taken to be called. It stops short if the budget runs out.
func (a *Applier) GiveAway(s *state.State, t *term.Term, under Cover, visit func(leaf *term.Term, under Cover)) {
	if t.Kind == term.Constant || slices.Contains(a.walking, t) || !a.Spend() {
		return
	}
	a.walking = append(a.walking, t)
	defer func() { a.walking = a.walking[:len(a.walking)-1] }()
	switch t.Kind {
	case term.Box, term.View:
		a.GiveAway(s, t.Base, under, visit)
	case term.Wrap:
		a.GiveAway(s, t.Base, Cover{len(t.Step.Methods) > 0, under.sealed}, visit)
	case term.Aggregate:
		a.GiveAway(s, t.Base, under, visit)
		for _, e := range t.Entries {
			a.GiveAway(s, e.Value, Cover{under.wrapped, under.sealed || e.Step.Sealed}, visit)
		}
	case term.Tuple, term.Union:
		for _, part := range t.Parts {
			a.GiveAway(s, part, under, visit)
		}
	case term.Closure:
		a.Delegate(s)
		a.CallLater(s, &state.Call{Instr: s.Current()}, t)
	default:
		visit(t, under)
		if !t.IsAddress() || t.Kind == term.ElemAddr {
			s.Share(t.Object())
		}
		// What is stored in the caller's memory is accounted for at the exit.
		if content := s.Stored(t); content != nil && (a.Goal.IsOwed() || !t.Rooted()) {
			a.GiveAway(s, content, under, visit)
		}
	}
}

// obscure gives t, and all that can be got out of it, to a callee whose summary does not tell all that it does with them.
// No method of its own can do anything with what is sealed in it.
func (a *Applier) obscure(s *state.State, c *state.Call, t *term.Term, isReceiver bool) {
	isGiven := s.Ob.Handle != nil && s.Ob.Handle.DerivesFrom(t.Unbox())
	a.GiveAway(s, t, Cover{}, func(leaf *term.Term, under Cover) {
		if isReceiver && under.sealed {
			return
		}
		a.Client.Unseen(leaf)
		isGiven = isGiven || s.Ob.Handle != nil && s.IsHandle(leaf)
	})
	if isGiven && s.Ob.Count > 0 {
		s.Ob.UnseenIn = cmp.Or(c.Name(), "a function")
	}
}
