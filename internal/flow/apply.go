package flow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// applyCall applies the effects of a call to one way in which it ends.
func (r *run) applyCall(b branch, c *call) []branch {
	if b.unwind != nil {
		if c.isResolved() {
			return r.applySubjects(b, c, r.pkg.summaryOf(c.callee))
		}
		// What it was given may be released before it panics.
		r.lendArguments(b, c)
		return []branch{b}
	}
	if c.callee == nil {
		r.releaseValue(b.s, c, c.value, summary.Call, nil, false)
		return r.applyUnresolved(b, c)
	}
	r.noteDestructor(b.s, c)
	var done []branch
	for _, ruled := range r.applyRules(b, c) {
		switch {
		case ruled.handled || c.callee.c != "" || r.isFullyRuled(c) && !r.holdsInside(ruled.s, c):
			r.forget(ruled.s, c.args, r.pkg.writesOf(c.callee))
			done = append(done, ruled.branch)
		case c.callee.abstract:
			done = append(done, r.applyUnresolved(ruled.branch, c)...)
		default:
			done = append(done, r.applySubjects(ruled.branch, c, r.pkg.summaryOf(c.callee))...)
		}
	}
	return done
}

// isFullyRuled reports whether the rules say all that matters of a callee. Only
// a release can do more: outside the standard library, it may also release the
// handles that its operand holds.
func (r *run) isFullyRuled(c *call) bool {
	return slices.ContainsFunc(c.callee.Ops, func(op rules.Op) bool {
		return op.Pair.Kind == rules.Lock || op.Role == rules.Retain ||
			op.Role == rules.Release && c.callee.fn == nil && r.pkg.isStandard(c.callee.pkg())
	})
}

// holdsInside reports whether the receiver of a call holds the handle, as a tls.Conn holds its connection.
func (r *run) holdsInside(s *state, c *call) bool {
	if !c.isMethod() || r.goal.isLock() || !c.callee.has(rules.Release) {
		return false
	}
	recv := c.args[0].unbox()
	return recv.kind == wrap || recv.object().local && s.content(recv.object()) != nil && (r.goal.everything || s.reaches(recv))
}

// A ruled branch has had the rules for its callee applied.
type ruled struct {
	branch
	handled bool // a rule concerned the handle, and outranks the callee's body
}

func (r *run) applyRules(b branch, c *call) []ruled {
	all := []ruled{{branch: b}}
	// when applies an effect to the branches on which cond holds.
	when := func(cond *rules.Cond, apply func(branch) bool) {
		for i := range all {
			if cond != nil {
				t := r.selected(all[i].branch, c, cond.Of)
				ok, failed := outcomesOf(cond, t)
				if !all[i].s.admits(t, ok) {
					continue
				}
				if all[i].s.admits(t, failed) {
					other := ruled{all[i].fork(), all[i].handled}
					other.s.assume(t, failed)
					all = append(all, other)
				}
				all[i].s.assume(t, ok)
			}
			all[i].handled = apply(all[i].branch) || all[i].handled
		}
	}
	var keys []string
	for i := range c.callee.Ops {
		op := &c.callee.Ops[i]
		if op.Role == rules.Release {
			key := r.pkg.releaseKey(c.callee, op)
			if slices.Contains(keys, key) {
				continue
			}
			keys = append(keys, key)
			when(op.OK, func(b branch) bool { return r.applyRelease(b, c, op, key) })
		} else if op.Role == rules.Retain || op.Role == rules.Acquire && isKeyed(op) {
			when(op.OK, func(b branch) bool {
				return r.retainValue(b.s, c, r.operand(b, c, op), op.Pair, !r.movesOne(b, c, op))
			})
		}
	}
	if key := "." + c.callee.method; c.isMethod() && !slices.Contains(keys, key) && (r.mayBeRelease(c) || c.callee.abstract && c.args[0].unbox().kind == wrap) {
		when(nil, func(b branch) bool { return r.releaseValue(b.s, c, c.args[0], key, nil, false) })
	}
	rule := c.callee.rule()
	for _, taken := range rule.Takes {
		when(rule.TakesOK, func(b branch) bool { return r.releaseValue(b.s, c, r.selected(b, c, taken), summary.Take, nil, false) })
	}
	if rule.Finalizer != nil {
		when(nil, func(b branch) bool {
			r.finalize(b.s, c, r.selected(b, c, *rule.Finalizer), r.selected(b, c, *rule.Finalized))
			return true
		})
	}
	return all
}

// mayBeRelease reports whether a method could release its receiver although no rule names it.
func (r *run) mayBeRelease(c *call) bool {
	if r.pkg.rules.IsReleaseMethod(c.callee.method) {
		// A concrete Close may be that of a handle which is known by its interface.
		return c.callee.abstract || r.goal.isOwed() && !r.goal.isLock() || errorIndex(c.callee.sig) >= 0
	}
	return c.callee.abstract && len(c.callee.Ops) == 0 && closesByShape(c.callee.sig)
}

func (r *run) applyRelease(b branch, c *call, op *rules.Op, key string) bool {
	s, v := b.s, r.operand(b, c, op)
	if op.Owner != nil && s.ob.owner != nil && s.ob.count > 0 && r.designates(s, v, key) == surely {
		if owner := r.selected(b, c, *op.Owner).identity(); differ(owner, s.ob.owner) {
			r.client.Misuse(s, c, finding.WrongRelease, OtherOwner)
		}
	}
	return r.releaseValue(s, c, v, key, op, !r.movesOne(b, c, op))
}

// differ reports whether two owners were named as different things.
func differ(a, b *term) bool {
	named := func(t *term) bool { return t.local || t.kind == constant || t.rooted() && t.depth <= 1 }
	return a != b && named(a) && named(b) && !alike(a, b)
}

// movesOne reports whether op moves exactly one count.
func (r *run) movesOne(b branch, c *call, op *rules.Op) bool {
	return op.Count == nil || b.s.rangeOf(r.selected(b, c, *op.Count)).Equal(isTrue)
}

// finalize registers fn to be called with arg once something is unreachable.
func (r *run) finalize(s *state, c *call, fn, arg *term) {
	if fn = fn.unbox(); fn.kind == constant {
		return
	}
	later := &call{instr: c.instr, args: []*term{arg.unbox()}, role: goroutine}
	if r.bind(later, fn); later.callee == nil {
		r.escape(s, arg, false)
		return
	}
	r.mayPerform(s, later)
	if len(r.pkg.summaryOf(later.callee).Subjects) > 0 || len(later.callee.Ops) > 0 {
		s.share(arg.object())
	}
}
