package effects

import (
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// ApplyCall applies the effects of a call to one way in which it ends. It returns the branches into which
// they split that, such as a release that succeeds and one that fails. The caller goes on only with those.
func (a *Applier) ApplyCall(b state.Branch, c *state.Call) []state.Branch {
	if b.Unwind != nil {
		if c.IsResolved() {
			return a.applySubjects(b, c, a.Model.SummaryOf(c.Callee))
		}
		// What it was given may be released before it panics.
		a.lendArguments(b, c)
		return []state.Branch{b}
	}
	if c.Callee == nil {
		a.ReleaseValue(b.S, c, c.Value, summary.Call, nil, 0)
		return a.applyUnresolved(b, c)
	}
	if c.Callee.ReturnsRetained() {
		b.Results[0] = c.Args[0]
	}
	a.noteDestructor(b.S, c)
	a.noteLocking(b.S, c)
	if isUnruledC(c) && slices.ContainsFunc(c.Args, b.S.Reaches) {
		a.Assume(b.S, assumption.OnlyBorrows)
	}
	var done []state.Branch
	for _, ruled := range a.applyRules(b, c) {
		switch {
		case ruled.handled, c.Callee.CName != "", a.isFullyRuled(c) && !a.holdsInside(ruled.S, c):
			a.Heap.HavocBy(ruled.S, c)
			done = append(done, ruled.Branch)
		case c.Callee.Abstract:
			done = append(done, a.applyUnresolved(ruled.Branch, c)...)
		default:
			done = append(done, a.applySubjects(ruled.Branch, c, a.Model.SummaryOf(c.Callee))...)
		}
	}
	return done
}

// isUnruledC reports whether a call is of a C function that no rule speaks of.
func isUnruledC(c *state.Call) bool {
	return c.Callee.CName != "" && len(c.Callee.Ops) == 0 && c.Callee.Func == nil
}

// isFullyRuled reports whether the rules say all that matters of a callee. Only
// a release can do more: outside the standard library, it may also release the
// handles that its operand holds.
func (a *Applier) isFullyRuled(c *state.Call) bool {
	return slices.ContainsFunc(c.Callee.Ops, func(op rules.Op) bool {
		if op.Pair.Kind == rules.Lock || op.Role == rules.Retain {
			return true
		}
		return op.Role == rules.Release && c.Callee.Fn == nil && a.IR.IsStandard(c.Callee.Pkg())
	})
}

// holdsInside reports whether the receiver of a call holds the handle, as a tls.Conn holds its connection.
func (a *Applier) holdsInside(s *state.State, c *state.Call) bool {
	if !c.IsMethod() || a.Goal.IsLock() || !c.Callee.Has(rules.Release) {
		return false
	}
	recv := c.Args[0].Unbox()
	if recv.Kind == term.Wrap {
		return true
	}
	isFilledHere := recv.Object().Local && s.Content(recv.Object()) != nil
	return isFilledHere && (a.Goal.Everything || s.Reaches(recv))
}

// A ruled branch has had the rules for its callee applied.
type ruled struct {
	state.Branch
	handled bool // a rule concerned the handle, and outranks the callee's body
}

// applyRules applies what the rules say of a callee, and forks where that depends on how the call ends.
func (a *Applier) applyRules(b state.Branch, c *state.Call) []ruled {
	all := []ruled{{Branch: b}}
	// when applies an effect to the branches on which cond holds.
	when := func(cond *rules.Cond, apply func(state.Branch) bool) {
		for i := range all {
			if cond != nil {
				t := a.Heap.Selected(all[i].Branch, c, cond.Of)
				ok, failed := state.OutcomesOf(cond, t)
				if !all[i].S.Admits(t, ok) {
					continue
				}
				if all[i].S.Admits(t, failed) {
					other := ruled{all[i].Fork(), all[i].handled}
					other.S.Constrain(t, failed)
					all = append(all, other)
				}
				all[i].S.Constrain(t, ok)
			}
			all[i].handled = apply(all[i].Branch) || all[i].handled
		}
	}
	var keys []summary.Release
	for i := range c.Callee.Ops {
		op := &c.Callee.Ops[i]
		if op.Pair.Local && !a.followsLocal(b, c, op) {
			continue
		}
		if op.Role == rules.Release {
			key := a.Model.ReleaseKey(c.Callee, op)
			if slices.Contains(keys, key) {
				continue
			}
			keys = append(keys, key)
			when(op.OK, func(b state.Branch) bool { return a.applyRelease(b, c, op, key) })
		} else if hasOutParameter(op) && b.S.Ob.Handle != nil {
			if root, _ := a.Heap.SelectorPlace(b, c, op.Value); b.S.Reaches(root) {
				when(op.OK, func(b state.Branch) bool {
					a.fillOutParameter(b, c, op)
					return false
				})
			}
		} else if op.Role == rules.Retain || op.Role == rules.Acquire && model.IsKeyed(op) {
			when(op.OK, func(b state.Branch) bool {
				return a.retainValue(b.S, c, a.Heap.Operand(b, c, op), op.Pair, !a.Heap.MovesOne(b, c, op))
			})
		}
	}
	if key := summary.Method(c.Callee.Method); c.IsMethod() && !slices.Contains(keys, key) && a.mayEndReceiver(c) {
		when(nil, func(b state.Branch) bool { return a.ReleaseValue(b.S, c, c.Args[0], key, nil, 0) })
	}
	rule := c.Callee.Rule()
	for _, taken := range rule.Takes {
		when(rule.TakesOK, func(b state.Branch) bool {
			return a.ReleaseValue(b.S, c, a.Heap.Selected(b, c, taken), summary.Take, nil, 0)
		})
	}
	for _, given := range rule.MayTake {
		when(nil, func(b state.Branch) bool {
			a.Lend(b.S, a.Heap.Selected(b, c, given), state.Loan{Call: b.S.Written(c.Instr), IsByRule: true})
			return false
		})
	}
	if rule.Finalizer != nil {
		when(nil, func(b state.Branch) bool {
			a.finalize(b.S, c, a.Heap.Selected(b, c, *rule.Finalizer), a.Heap.Selected(b, c, *rule.Finalized))
			return true
		})
	}
	return all
}

// followsLocal reports whether an operation of a local pair bears on the run. One in a field is nobody's to release.
// A handle of another pair that it starts anew, as Reset does, can be released again.
func (a *Applier) followsLocal(b state.Branch, c *state.Call, op *rules.Op) bool {
	if a.Goal.IsOwed() {
		isRestarted := op.Role == rules.Acquire && model.IsKeyed(op) && a.Heap.Operand(b, c, op).Identity() == b.S.Ob.Handle
		b.S.Ob.Vague = b.S.Ob.Vague || isRestarted
		return a.Goal.Pair == op.Pair
	}
	return op.Role == rules.Release && a.Heap.Operand(b, c, op).Unbox().Depth == 0
}

// LocksTaken returns the exclusive locks that a call surely takes, by its rule or its summary.
func (a *Applier) LocksTaken(s *state.State, c *state.Call) []*term.Term {
	isApart := func(f state.Frame) bool { return f.Role == state.Goroutine }
	if c.Callee == nil || c.Role == state.Goroutine || slices.ContainsFunc(s.Frames, isApart) {
		return nil
	}
	if op := c.Callee.ExclusiveLock(); op != nil {
		return []*term.Term{a.Heap.Operand(state.Branch{S: s}, c, op)}
	}
	var locks []*term.Term
	for _, place := range a.Model.SummaryOf(c.Callee).Locks {
		if lock := a.SubjectValue(s, c, &summary.Subject{Place: place}); lock != nil {
			locks = append(locks, lock)
		}
	}
	return locks
}

// hasOutParameter reports whether op acquires through a pointer that it is given, as cudaMalloc(&p, n) does.
func hasOutParameter(op *rules.Op) bool {
	return op.Role == rules.Acquire && op.Value.Deref && op.Value.Root != rules.Result
}

// mayEndReceiver is [Applier.mayBeRelease], or true for any method of an interface value whose holder lists its own releases.
func (a *Applier) mayEndReceiver(c *state.Call) bool {
	return a.mayBeRelease(c) || c.Callee.Abstract && c.Args[0].Unbox().Kind == term.Wrap
}

// mayReleaseReceiver is [Applier.mayBeRelease] for a function value. A method expression has no receiver.
func (a *Applier) mayReleaseReceiver(c *state.Call) bool {
	return c.IsMethod() && len(c.Args) > 0 && a.mayBeRelease(c)
}

// mayBeRelease reports whether a method could release its receiver although no rule names it.
func (a *Applier) mayBeRelease(c *state.Call) bool {
	if a.Model.Rules.IsReleaseMethod(c.Callee.Method) && !a.Model.OnlyTells(c.Callee.Sig) {
		// A concrete Close may be that of a handle which is known by its interface.
		followsResource := a.Goal.IsOwed() && !a.Goal.IsLock()
		return c.Callee.Abstract || followsResource || ir.ErrorIndex(c.Callee.Sig) >= 0
	}
	return c.Callee.Abstract && len(c.Callee.Ops) == 0 && ir.ClosesByShape(c.Callee.Sig)
}

func (a *Applier) applyRelease(b state.Branch, c *state.Call, op *rules.Op, key summary.Release) bool {
	s, v := b.S, a.Heap.Operand(b, c, op)
	namesOwner := op.Owner != nil && s.Ob.Owner != nil
	if namesOwner && s.Ob.Count > 0 && a.Heap.Designates(s, v, key) == memory.Surely {
		if owner := a.Heap.Selected(b, c, *op.Owner).Identity(); differ(owner, s.Ob.Owner) {
			a.Client.Misuse(s, c, finding.WrongRelease, verdict.OtherOwner)
		}
	}
	if !a.Heap.MovesOne(b, c, op) {
		return a.ReleaseValue(s, c, v, key, op, assumption.CalleeReleases)
	}
	return a.ReleaseValue(s, c, v, key, op, 0)
}

// differ reports whether two owners were named as different things.
func differ(a, b *term.Term) bool {
	if a == b || !isNamed(a) || !isNamed(b) {
		return false
	}
	return !term.Alike(a, b)
}

// isNamed reports whether the code shows which object t is. One that a call yields, or that lies deeper, may be any other.
func isNamed(t *term.Term) bool {
	isInputOrField := t.Rooted() && t.Depth <= 1
	return t.Local || t.Kind == term.Constant || isInputOrField
}

// finalize registers fn to be called with arg once something is unreachable.
func (a *Applier) finalize(s *state.State, c *state.Call, fn, arg *term.Term) {
	if fn = fn.Unbox(); fn.Kind == term.Constant {
		return
	}
	later := &state.Call{Instr: c.Instr, Args: []*term.Term{arg.Unbox()}, Role: state.Goroutine}
	if a.Heap.Bind(later, fn); later.Callee == nil {
		a.Escape(s, arg, false)
		return
	}
	a.MayPerform(s, later)
	if len(a.Model.SummaryOf(later.Callee).Subjects) > 0 || len(later.Callee.Ops) > 0 {
		s.Share(arg.Object())
	}
}

// noteDestructor notes a call of a C function that has no rule, and is named like a release.
// It only borrows, like any other, but a finding can ask for the rule, and a package
// that gives it a field is not one that forgets the field.
func (a *Applier) noteDestructor(s *state.State, c *state.Call) {
	if !isUnruledC(c) {
		return
	}
	name := strings.ToLower(c.Callee.CName)
	if !slices.ContainsFunc(model.EndingVerbs, func(verb string) bool { return strings.Contains(name, verb) }) {
		return
	}
	for _, arg := range c.Args {
		a.Client.MayDestroy(s, c, arg)
	}
}

// noteLocking notes that a call takes a lock, or lets other goroutines change what the path has seen under one.
func (a *Applier) noteLocking(s *state.State, c *state.Call) {
	if c.Callee.Rule().Waits {
		a.Heap.HavocShared(s)
		a.Heap.HavocRetested(s, c.Instr)
	}
	for i := range c.Callee.Ops {
		switch op := &c.Callee.Ops[i]; {
		case op.Pair.Kind != rules.Lock || op.Pair.Owed != rules.Always:
		case op.Role == rules.Acquire:
			s.LockedAt = s.Length
			a.Heap.HavocRetested(s, c.Instr)
		case s.LockedAt > 0 && c.Role != state.Deferred:
			a.Heap.HavocShared(s)
		}
	}
}

// fillOutParameter puts a new handle, which is not the one that is followed, where an acquire leaves it.
func (a *Applier) fillOutParameter(b state.Branch, c *state.Call, op *rules.Op) {
	root, place := a.Heap.SelectorPlace(b, c, op.Value)
	handle := a.Terms.Symbol(hash.Mix(c.ID, 14))
	b.S.Constrain(handle, summary.NonZero())
	a.StoreAt(b.S, root, place.Path, handle, false)
}
