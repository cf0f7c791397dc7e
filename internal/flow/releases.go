package flow

import (
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// Release implements [keeper].
func (f *Follower) Release(s *state, release release) bool {
	c, v, key, how, vague := release.call, release.value, release.key, release.match, release.vague
	counts := f.counts(key) || release.op != nil && release.op.Pair == f.site.pair
	switch {
	case counts && how == other && release.op != nil && f.isUnderHandle(s, v):
		how = perhaps
	case counts && how == other && f.mayBeSameLock(s, v):
		how = perhaps
	case counts && how == other:
		if f.mayHaveHandlesName(s, v) {
			f.giveUp()
		}
		f.adjust(s, v, f.site.pair.Name, -1)
		return false
	case !counts && how == surely && f.isAbandoning(c):
		vague = true
	case !counts:
		return f.foreignRelease(s, c, v, key, how, vague)
	}
	f.decrement(s, c, key, vague || how == perhaps)
	return true
}

// isUnderHandle reports whether v is a part of a handle that closes itself, such as the connection under a client.
func (f *Follower) isUnderHandle(s *state, v *term) bool {
	return s.ob.byMethod && f.site.pair.Kind == rules.Resource && v.unbox().derivesFrom(s.ob.handle)
}

// mayHaveHandlesName reports whether v may have been made to name the handle before a sketch starts.
func (f *Follower) mayHaveHandlesName(s *state, v *term) bool {
	if !f.site.keyed || s.ob.handle == nil || f.isOwnBalance(s, v) {
		return false
	}
	name := v.lastField()
	return name == s.ob.name || name == "" || s.ob.name == ""
}

// mayBeSameLock reports whether v names the held lock by another path. Nothing
// else explains releasing the same field of an object that was not locked here.
func (f *Follower) mayBeSameLock(s *state, v *term) bool {
	if !f.goal.isLock() || f.site.pair.Owed != rules.Always || s.ob.count == 0 || f.isOwnBalance(s, v) || distinct(v.object(), s.ob.handle.object()) {
		return false
	}
	if a, b := v.unbox().step, s.ob.field; a != nil && b != nil && a.Var() != nil && b.Var() != nil && a.Var() != b.Var() {
		return false
	}
	name := v.lastField()
	return name == s.ob.name && name != "" || (name == "" || s.ob.name == "") && !(v.rooted() && s.ob.handle.rooted())
}

// foreignRelease handles a release that is not of the handle's pair.
func (f *Follower) foreignRelease(s *state, c *call, v *term, key string, how match, vague bool) bool {
	if key == summary.Call || key == summary.Take {
		return false
	}
	own := f.site.pair
	pairs := f.pkg.pairsOf(c.callee, key)
	balanced := false
	for _, pair := range pairs {
		balanced = balanced || s.balanceOf(v, pair.Name) > 0
		if pair.InPlace || pair.Kind != rules.Resource {
			f.adjust(s, v, pair.Name, -1)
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
	case key[0] == '.' || f.site.keyed || foreign.Kind == rules.Lock:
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
		f.Misuse(s, c, finding.WrongRelease, OtherPair)
	}
	s.ob.count, s.ob.vague = 0, true
	return true
}

// isAbandoning reports whether a call on a handle that no rule describes looks
// like another way to end it, as "_ = sink.Cancel()" does: nobody reads its result.
func (f *Follower) isAbandoning(c *call) bool {
	instr, ok := c.instr.(ssa.CallInstruction)
	return ok && f.site.presumed && c.isMethod() && closesByShape(c.callee.sig) && (instr.Value() == nil || len(referrers(instr.Value())) == 0)
}
