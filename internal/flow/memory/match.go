package memory

import (
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Match says whether a value is the handle.
type Match uint8

// The answers of [Heap.Designates].
const (
	NotIt   Match = iota // it is taken to be another value
	Perhaps              // it is for some values of an index, or comes from a call like the handle's
	Surely               // it is the handle, or stands for it in this release
)

// Designates says whether releasing v by key releases the handle. It does not ask whether key is a release of the handle's pair.
func (h *Heap) Designates(s *state.State, v *term.Term, key summary.Release) Match {
	handle := s.Ob.Handle
	id := v.Identity()
	switch {
	case handle == nil || id.Kind == term.Constant:
		return NotIt
	case id == handle, s.Carries(id) && h.Counts(key):
		return Surely
	case id.Kind == term.ElemAddr && id.Base.Identity() == handle:
		return Perhaps // &buf[i] is buf if i is 0
	case key.Kind == summary.ByMethod && h.isCalledOnHandle(s, v):
		return Surely
	case !handle.Local && term.Alike(id, handle) && !h.IsOwnBalance(s, v):
		return Perhaps // locks[j] may be locks[i], unless it was itself locked on this path
	}
	return NotIt
}

// isCalledOnHandle reports whether a method of v acts on the handle. It tries v as it is too,
// since the identity of &w.File is w, and the handle may be what is in the embedded field.
func (h *Heap) isCalledOnHandle(s *state.State, v *term.Term) bool {
	id := v.Identity()
	return h.isReceiver(s, id) || id != v.Unbox() && h.isReceiver(s, v.Unbox())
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
