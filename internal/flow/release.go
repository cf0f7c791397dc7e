package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A match says whether a value is the handle.
type match uint8

const (
	other match = iota
	perhaps
	surely
)

// designates says whether releasing v by key releases the handle.
func (r *run) designates(s *state, v *term, key string) match {
	handle := s.ob.handle
	id := v.identity()
	switch {
	case handle == nil || id.kind == constant:
		return other
	case id == handle, s.carries(id) && r.counts(key):
		return surely
	case id.kind == elemAddr && id.base.identity() == handle:
		return perhaps
	case key != "" && key[0] == '.' && (r.isReceiver(s, id) || id != v.unbox() && r.isReceiver(s, v.unbox())):
		return surely
	case !handle.local && alike(id, handle) && !r.isOwnBalance(s, v):
		return perhaps
	}
	return other
}

// isReceiver reports whether a method called on t is called on the handle: t is
// its address, a copy of what it points to, or a field that it embeds.
func (r *run) isReceiver(s *state, t *term) bool {
	if t.isAddress() || s.content(t) != nil {
		if stored := r.load(s, t).identity(); stored == s.ob.handle || s.isCopy(stored) {
			return true
		}
	}
	for t.kind == deref || t.kind == field && t.step.Embedded {
		if t = t.base.identity(); t == s.ob.handle {
			return true
		}
	}
	return false
}

// isOwnBalance reports whether v was itself locked or retained on this path.
func (r *run) isOwnBalance(s *state, v *term) bool {
	return r.goal.isOwed() && s.balanceOf(v, r.goal.pair.Name) > 0
}

// releaseValue releases v by key, and reports whether that concerned the handle.
// The op is nil unless a rule names the release.
func (r *run) releaseValue(s *state, c *call, v *term, key string, op *rules.Op, vague bool) bool {
	if inner := v.unbox(); inner.kind == union {
		for _, part := range inner.parts {
			r.releaseValue(s, c, part, key, op, true)
		}
		return false
	}
	if r.invokeHolder(s, c, v, key) {
		return true
	}
	r.client.Released(s, c, v, key)
	how := r.designates(s, v, key)
	if key == summary.Take && how == other && !v.rooted() {
		r.escape(s, v, false) // the new owner gets all that it holds
		return false
	}
	return r.client.Release(s, release{c, v, key, op, how, vague})
}

// invokeHolder calls a method of, or calls, a value that can hold the handle
// out of sight, and reports whether v is such a value.
func (r *run) invokeHolder(s *state, c *call, v *term, key string) bool {
	if key != summary.Call && key[0] != '.' {
		return false
	}
	inner := v.unbox()
	switch {
	case inner.kind == closure && key == summary.Call:
		r.callLater(s, c, inner)
	case inner.kind == wrap && inner != s.ob.handle:
		if !slices.Contains(inner.step.Methods, key) {
			return false
		}
		r.client.ReleaseAll(s, c, inner.base)
	case v.kind == box && key[0] == '.' && r.designates(s, v, key) == other && (s.reaches(v) || r.goal.everything && inner.local):
		if method := r.pkg.methodNamed(v.dynamic, key[1:]); method != nil {
			r.mayPerform(s, &call{instr: c.instr, callee: method, args: []*term{v.base}, role: goroutine})
		}
	default:
		return false
	}
	return true
}

// isVariable reports whether t is the address of a local variable.
func isVariable(t *term) bool { return t.identity().local && isAlloc(t.identity().origin) }

// pairsOf returns the pairs of which key is a release.
func (p *Package) pairsOf(c *callee, key string) []*rules.Pair {
	var pairs []*rules.Pair
	if c != nil {
		for i := range c.Ops {
			if op := &c.Ops[i]; op.Role == rules.Release && p.releaseKey(c, op) == key {
				pairs = append(pairs, op.Pair)
			}
		}
	}
	if len(pairs) == 0 && key[0] != '.' && key[0] != '=' {
		return p.rules.PairsReleasedBy(key)
	}
	return pairs
}

// retainValue retains, locks or marks v for pair, and reports whether that concerned the handle.
func (r *run) retainValue(s *state, c *call, v *term, pair *rules.Pair, vague bool) bool {
	r.client.Retained(s, c, v, pairKey(pair))
	if r.addsTo(pair) && r.designates(s, v, ".") == surely {
		r.client.Retain(s, c, vague)
		return true
	}
	r.adjust(s, v, pair.Name, 1)
	return false
}
