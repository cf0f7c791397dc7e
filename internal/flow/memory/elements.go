package memory

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// maxCandidates bounds the entries that go into the union for an element, since a loop that appends
// would multiply them. The oldest are left out, unless they are inputs.
const maxCandidates = 2 * term.MaxParts

// mayBeReplaced reports whether an element at a constant index may have been overwritten by one of the
// later entries. Only a run for an acquire asks, where the later one may be the handle:
//
//	files[0] = nil
//	files[i] = f
//	files[0].Close()
func (h *Heap) mayBeReplaced(e term.Entry, later []term.Entry) bool {
	if e.Index == nil || e.IsAtUnknownIndex() {
		return false
	}
	return h.Goal.IsOwed() && slices.ContainsFunc(later, term.Entry.IsAtUnknownIndex)
}

// someElement returns the element at an index that may be that of any of the candidates. It is taken to be
// the one that matters: a closure that may release the handle, or else a holder. That is right for one turn of a
// loop that visits them all. In a run that follows every input they all matter, so it is their union.
func (h *Heap) someElement(s *state.State, whole *term.Term, candidates []*term.Term, index *term.Term) *term.Term {
	if h.Goal.Everything {
		if excess := len(candidates) - maxCandidates; excess > 0 {
			inputs := slices.DeleteFunc(slices.Clone(candidates[:excess]), func(t *term.Term) bool { return !t.Rooted() })
			candidates = append(inputs, candidates[excess:]...)
		}
		if whole.Base.Kind != term.Constant {
			candidates = append(candidates, h.Project(s, whole.Base, term.ElementStep, index))
		}
		return h.Terms.OneOf(candidates)
	}
	var chosen *term.Term
	for _, c := range candidates {
		if c.Unbox().Kind == term.Closure && h.Relevance.MayRelease(s, c) {
			chosen = c
			break
		}
		if s.Reaches(c) {
			chosen = c
		}
	}
	if chosen == nil {
		return whole.Derive(term.Element, term.ElementStep, index, 0)
	}
	h.notePick(s, chosen != candidates[0])
	s.Ob.Vague = true
	return chosen
}

// notePick notes that an element has been taken for the handle, or for what holds it.
func (h *Heap) notePick(s *state.State, hasOthersBefore bool) {
	if s.Ob.Count == 0 || s.Ob.At == nil {
		return
	}
	element, at := &s.Ob.Element, s.Current()
	element.Picked, element.Later = true, hasOthersBefore || h.IR.LoopAround(s.Ob.At, ir.AnyLoop) != nil
	sweep := h.IR.SweepAround(at)
	if sweep == nil || !sweep.Reads(at) {
		return
	}
	// A loop that acquires as it goes does not come by all that it has acquired.
	if acquiresToo := s.Ob.At.Parent() == at.Parent() && sweep.Has(s.Ob.At.Block()); !acquiresToo {
		element.Sweep = sweep
	}
}
