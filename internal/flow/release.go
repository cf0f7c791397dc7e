package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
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
	return r.site != nil && s.balanceOf(v, r.site.pair.Name) > 0
}

// mayBeSameLock reports whether v names the held lock by another path. Nothing
// else explains releasing the same field of an object that was not locked here.
func (r *run) mayBeSameLock(s *state, v *term) bool {
	if !r.isLock() || r.site.pair.Owed != rules.Always || s.ob.count == 0 || r.isOwnBalance(s, v) || distinct(v.object(), s.ob.handle.object()) {
		return false
	}
	if a, b := v.unbox().step, s.ob.field; a != nil && b != nil && a.Var() != nil && b.Var() != nil && a.Var() != b.Var() {
		return false
	}
	name := v.lastField()
	return name == s.ob.name && name != "" || (name == "" || s.ob.name == "") && !(v.rooted() && s.ob.handle.rooted())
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
	r.log.released(s, c, v, key)
	how := r.designates(s, v, key)
	counts := r.counts(key) || op != nil && r.site != nil && op.Pair == r.site.pair
	switch {
	case key == summary.Take && how == other && !v.rooted():
		r.escape(s, v, false) // the new owner gets all that it holds
		return false
	case counts && how == other && op != nil && s.ob.byMethod && r.site.pair.Kind == rules.Resource && v.unbox().derivesFrom(s.ob.handle):
		how = perhaps // it is the connection under the handle
	case counts && how == other && r.mayBeSameLock(s, v):
		how = perhaps
	case counts && how == other:
		if r.site != nil {
			if name := v.lastField(); r.site.keyed && s.ob.handle != nil && !r.isOwnBalance(s, v) && (name == s.ob.name || name == "" || s.ob.name == "") {
				r.giveUp() // it may have been given the handle's name earlier
			}
			r.adjust(s, v, r.site.pair.Name, -1)
		}
		return false
	case !counts && how == surely && r.isAbandoning(c):
		vague = true
	case !counts:
		return r.foreignRelease(s, c, v, key, how, vague)
	}
	r.decrement(s, c, key, vague || how == perhaps)
	return true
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
		r.releaseAll(s, c, inner.base)
	case v.kind == box && key[0] == '.' && r.designates(s, v, key) == other && (s.reaches(v) || r.log != nil && inner.local):
		if method := r.pkg.methodNamed(v.dynamic, key[1:]); method != nil {
			r.mayPerform(s, &call{instr: c.instr, callee: method, args: []*term{v.base}, role: goroutine})
		}
	default:
		return false
	}
	return true
}

// releaseAll takes all that t holds to be released in some way that cannot be seen from here.
func (r *run) releaseAll(s *state, c *call, t *term) {
	if r.site == nil {
		r.escape(s, t, false)
		if r.log != nil {
			r.log.releasedUnseen(r, s, t)
		}
		return
	}
	if s.reaches(t) && s.ob.count > 0 {
		r.decrement(s, c, "", true)
	}
}

// foreignRelease handles a release that is not of the handle's pair.
func (r *run) foreignRelease(s *state, c *call, v *term, key string, how match, vague bool) bool {
	if r.site == nil || key == summary.Call || key == summary.Take {
		return false
	}
	own := r.site.pair
	pairs := r.pkg.pairsOf(c, key)
	balanced := false
	for _, pair := range pairs {
		balanced = balanced || s.balanceOf(v, pair.Name) > 0
		if pair.InPlace || pair.Kind != rules.Resource {
			r.adjust(s, v, pair.Name, -1)
		}
	}
	if len(pairs) == 0 || balanced || s.ob.count == 0 {
		return false
	}
	foreign := pairs[0]
	switch {
	case own.Kind == rules.Lock:
		if how != surely || foreign.Kind != rules.Lock || own.Owed != rules.Always || v.lastField() != s.ob.name {
			return false
		}
	case key[0] == '.' || r.site.keyed || foreign.Kind == rules.Lock:
		return false
	case how != other:
		if foreign.InPlace {
			return false // it undoes a registration that was made elsewhere
		}
	case !s.reaches(v):
		return false
	case !foreign.InPlace || !isVariable(v):
		// The library may free what its own object points to.
		if !v.object().local || foreign.InPlace {
			s.ob.unknown = "it is inside something that " + c.name() + " releases"
		}
		return false
	}
	if !vague && how != perhaps {
		s.ob.vague = false
		r.misuse(s, c, finding.WrongRelease, OtherPair)
	}
	s.ob.count, s.ob.vague = 0, true
	return true
}

// isVariable reports whether t is the address of a local variable.
func isVariable(t *term) bool { return t.identity().local && isAlloc(t.identity().origin) }

// pairsOf returns the pairs of which key is a release.
func (p *Package) pairsOf(c *call, key string) []*rules.Pair {
	var pairs []*rules.Pair
	if c.callee != nil {
		for i := range c.callee.Ops {
			if op := &c.callee.Ops[i]; op.Role == rules.Release && p.releaseKey(c.callee, op) == key {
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
	r.log.retained(s, c, v, pair)
	if r.addsTo(pair) && r.designates(s, v, ".") == surely {
		r.increment(s, c, vague)
		return true
	}
	r.adjust(s, v, pair.Name, 1)
	return false
}
