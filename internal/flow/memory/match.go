package memory

import (
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Match says whether a value is the handle.
type Match uint8

const (
	NotIt Match = iota
	Perhaps
	Surely
)

// Designates says whether releasing v by key releases the handle.
func (h *Heap) Designates(s *state.State, v *term.Term, key summary.Release) Match {
	handle := s.Ob.Handle
	id := v.Identity()
	switch {
	case handle == nil || id.Kind == term.Constant:
		return NotIt
	case id == handle, s.Carries(id) && h.Counts(key):
		return Surely
	case id.Kind == term.ElemAddr && id.Base.Identity() == handle:
		return Perhaps
	case !key.IsZero() && key.Kind == summary.ByMethod && (h.isReceiver(s, id) || id != v.Unbox() && h.isReceiver(s, v.Unbox())):
		return Surely
	case !handle.Local && term.Alike(id, handle) && !h.IsOwnBalance(s, v):
		return Perhaps
	}
	return NotIt
}

// isReceiver reports whether a method called on t is called on the handle: t is
// its address, a copy of what it points to, or a field that it embeds.
func (h *Heap) isReceiver(s *state.State, t *term.Term) bool {
	if t.IsAddress() || s.Content(t) != nil {
		if stored := h.Load(s, t).Identity(); stored == s.Ob.Handle || s.IsCopy(stored) {
			return true
		}
	}
	for t.Kind == term.Deref || t.Kind == term.Field && t.Step.Embedded {
		if t = t.Base.Identity(); t == s.Ob.Handle {
			return true
		}
	}
	return false
}
