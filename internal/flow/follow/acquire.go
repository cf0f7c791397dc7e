package follow

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// reachSite runs the acquire that the run is about. It returns the branches
// that follow this execution's handle, and whether s goes on without doing so.
func (f *Follower) reachSite(s *state.State, c *state.Call) ([]state.Branch, bool) {
	if s.Ob.Handle != nil {
		return nil, f.reachSiteAgain(s, c)
	}
	f.Arrives = true
	if f.site.Presumed && f.site.Acquire == nil && c.IsResolved() {
		return nil, true
	}
	if f.site.Op != nil {
		return f.acquireByRule(s.Clone(), c), true
	}
	var branches []state.Branch
	acquire := f.acquireBySummary
	if f.site.Callback != nil {
		acquire = f.acquireInCallback
	}
	for i := range f.site.Acquire.Cases {
		if b, ok := acquire(s.Clone(), c, i); ok {
			branches = append(branches, b)
		}
	}
	return branches, true
}

// reachSiteAgain checks the handle of an earlier iteration, and reports whether the path goes on.
func (f *Follower) reachSiteAgain(s *state.State, c *state.Call) bool {
	at := s.Written(c.Instr)
	switch {
	case s.Ob.Count == 0:
		f.LoopReleases = true
		s.Ob.Vague = s.Ob.Vague || f.site.FillsArgument() // the callee may put another handle in its place
	case !f.isHeldAnywhere(s):
		f.lose(s, at, verdict.NextIteration)
		return false
	case f.site.Keyed && !f.site.Pair.Shared && f.Heap.Designates(s, f.keyedHandle(state.Branch{S: s}, c), summary.AnyMethod) == memory.Surely:
		// Another count does no harm while the release of the last is deferred.
		if f.Goal.IsLock() || !slices.ContainsFunc(s.Frames, func(fr state.Frame) bool {
			return slices.ContainsFunc(fr.Defers, func(d *state.Call) bool { return f.Effects.BearsOn(s, d) })
		}) {
			f.lose(s, at, verdict.AcquiredAgain)
		}
	default:
		s.Note(verdict.Event{Kind: verdict.Repeats, Instr: at})
	}
	return true
}

func (f *Follower) keyedHandle(b state.Branch, c *state.Call) *term.Term {
	if f.site.Op != nil {
		return f.Heap.Operand(b, c, f.site.Op)
	}
	on := *f.site.Acquire.On
	if on.Root == summary.Result && on.Index < len(b.Results) {
		return f.Heap.ValueAt(b.S, b.Results[on.Index], on)
	}
	if handle := f.Heap.Resolve(b.S, c, on); handle != nil {
		return handle
	}
	return f.Terms.Constant(0)
}

func (f *Follower) newHandle(s *state.State, c *state.Call) *term.Term {
	handle := s.NewObject(hash.Mix(c.ID, 12), nil)
	handle.FromAcquire = true
	return handle
}

func (f *Follower) acquireByRule(s *state.State, c *state.Call) []state.Branch {
	op := f.site.Op
	b := state.Branch{S: s, Results: f.Exits.UnknownResults(c)}
	if f.wrapsWhatIsLent(b, c) {
		f.Assumed |= assumption.HoldsNothing
		return nil
	}
	f.Heap.Havoc(s, c.Args, nil)
	var handle *term.Term
	if f.site.Keyed {
		handle = f.keyedHandle(b, c)
	} else {
		handle = f.newHandle(s, c)
		root, place := f.Heap.SelectorPlace(b, c, op.Value)
		if op.Value.Root == rules.Result {
			b.Results[op.Value.Index] = f.Effects.StoreAt(s, root, place.Path, handle, true)
		} else if s.RangeOf(root).IsZero() {
			return nil
		}
	}
	if !f.begin(s, c, handle) {
		return nil
	}
	if !f.site.Keyed && op.Value.Root != rules.Result {
		root, place := f.Heap.SelectorPlace(b, c, op.Value)
		f.Effects.StoreAt(s, root, place.Path, handle, false)
	}
	if op.Pair.ByCall && op.Value.Root == rules.Result && op.Value.Index > 0 {
		s.Ob.Companion = b.Results[0]
	}
	f.makeCarriers(b, c)
	if op.Owner != nil {
		s.Ob.Owner = f.Heap.Selected(b, c, *op.Owner).Identity()
	}
	if !f.Heap.MovesOne(b, c, op) {
		s.Ob.Vague, s.Ob.Unknown = true, "it moves a number of counts that is not followed"
	}
	if op.OK == nil {
		return []state.Branch{b}
	}
	status := f.Heap.Selected(b, c, op.OK.Of)
	status.FromAcquire = status.Kind == term.Symbol
	var branches []state.Branch
	success, failure := state.OutcomesOf(op.OK, status)
	if failed := b.Fork(); f.Goal.IsLock() && !s.Ob.Vague && failed.S.Constrain(status, failure) {
		failed.S.Ob.Count, failed.S.Ob.Failed = 0, true
		failed.S.Trace = &state.Trace{Event: verdict.Event{Kind: verdict.Fails, Instr: failed.S.Ob.At, Name: c.Name()}}
		branches = append(branches, failed)
	}
	if s.Constrain(status, success) {
		branches = append(branches, b)
	}
	return branches
}

// wrapsWhatIsLent reports whether a standard acquire takes over a descriptor that
// the function did not make: a constant, a global, or an input. The standard library
// has no way to borrow one, so code wraps what it is only lent.
func (f *Follower) wrapsWhatIsLent(b state.Branch, c *state.Call) bool {
	return c.Callee != nil && c.Callee.Obj != nil && f.IR.IsStandard(c.Callee.Pkg()) && slices.ContainsFunc(c.Callee.Rule().Takes, func(taken rules.Selector) bool {
		v := f.Heap.Selected(b, c, taken).Identity()
		source := c.Source(taken.Index + int(hash.Bit(c.IsMethod())))
		return source != nil && ir.IsInteger(source.Type()) && (v.Kind == term.Constant || v.Rooted())
	})
}

func (f *Follower) acquireBySummary(s *state.State, c *state.Call, variant int) (state.Branch, bool) {
	yield := f.site.Acquire.Cases[variant]
	b := state.Branch{S: s, Results: f.Exits.UnknownResults(c)}
	if !f.Exits.Guard(b, c, yield.Guard) {
		return b, false
	}
	for _, cond := range yield.Guard {
		if cond.Root == summary.Result {
			b.Results[cond.Index].FromAcquire = true
		}
	}
	f.Heap.Havoc(s, c.Args, f.Model.WritesOf(c.Callee))
	var handle *term.Term
	if f.site.Keyed {
		handle = f.keyedHandle(b, c)
	} else {
		handle = f.newHandle(s, c)
	}
	if !f.begin(s, c, handle) {
		return b, false
	}
	s.Ob.Variant, s.Ob.Vague = variant, s.Ob.Vague || len(yield.Holders) > 1
	for _, holder := range yield.Holders {
		if holder.Root == summary.Result && len(holder.Path) == 0 {
			b.Results[holder.Index] = handle
		} else {
			f.Effects.Keep(b, c, holder, handle)
			f.clearErrorBeside(b, c, holder)
		}
	}
	f.makeCarriers(b, c)
	// The callee may also keep an argument that now holds the handle.
	subjects := f.Model.SummaryOf(c.Callee).Subjects
	for i := range subjects {
		v := f.Effects.SubjectValue(s, c, &subjects[i])
		if v == nil || v.Identity() == s.Ob.Handle && !f.Goal.IsLock() || !s.Reaches(v) && !s.Ob.Handle.DerivesFrom(v.Unbox()) {
			continue
		}
		for _, holder := range summary.Unite(subjects[i].Cases).Holders {
			f.Effects.Keep(b, c, holder, v)
			s.Ob.Vague = s.Ob.Vague || f.Goal.IsLock() // a guard may know whether it has unlocked
		}
	}
	return b, true
}

// begin starts to follow handle, unless the call creates no obligation on this path.
func (f *Follower) begin(s *state.State, c *state.Call, handle *term.Term) bool {
	st := f.site
	if st.Keyed {
		// A function that unlocks first was entered holding the lock. A sketch cannot tell what came first.
		if isNil(s, c, handle) || f.Goal.IsLock() && f.sketch == nil && s.BalanceOf(handle, st.Pair.Name) < 0 {
			return false
		}
	}
	s.MarkTestedBefore()
	s.ConstrainReachable(handle)
	at := s.Written(c.Instr)
	s.Ob = state.Obligation{Handle: handle.Identity(), Name: handle.LastField(), Lock: f.LockOf(handle), Field: handle.Unbox().Step, At: at, Count: 1, Loose: st.Keyed && !f.Goal.IsLock()}
	s.Ob.ByMethod = !st.Keyed && f.Model.HasMethodRelease(st.Pair)
	s.Ob.Vague = st.Keyed && s.BalanceOf(handle, st.Pair.Name) > 0 // a release may be an earlier acquire's
	s.Note(verdict.Event{Kind: verdict.Acquired, Instr: at, Name: c.Name()})
	if st.Borrows() {
		s.Ob.Count = 0
	}
	if st.Keyed && st.Pair.Kind == rules.Refcount && f.isKeptElsewhere(s) {
		f.HandOver(s, false)
	}
	return true
}

// isKeptElsewhere reports whether the handle was stored out of sight before it was retained.
func (f *Follower) isKeptElsewhere(s *state.State) bool {
	return slices.ContainsFunc(s.Memory, func(c state.Cell) bool {
		visible := c.Object.Rooted() && c.Object.Root.Place.Root != summary.Global || c.Object.Local && !slices.Contains(s.Shared, c.Object)
		return !visible && s.Reaches(c.Content)
	})
}

// isNil reports whether the operand of a keyed acquire is nil, and else assumes
// that it is not. A number, such as a device, can be 0.
func isNil(s *state.State, c *state.Call, handle *term.Term) bool {
	i := slices.Index(c.Args, handle)
	if i >= 0 && c.Source(i) != nil && ir.IsInteger(c.Source(i).Type()) {
		return false
	}
	return !s.Constrain(handle, summary.NonZero())
}

// isAcquire reports whether c is the call that the run is about.
func (f *Follower) isAcquire(c *state.Call) bool {
	st := f.site
	return c.Instr == st.Instr && (st.Channel == nil || c.Callee == st.Callee && c.Source(0) == st.Channel)
}
