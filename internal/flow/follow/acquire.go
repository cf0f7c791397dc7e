package follow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/memory"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// An acquirer runs the call of a site, and starts the obligation on the branches where that succeeds.
type acquirer struct {
	*interp.Machine
	site     *model.Site
	carriers *carriers
	assumed  *assumption.Set // the guesses of the run, also those made before the handle is owed
}

// acquire returns a branch for each way in which c acquires, and leaves s as it is. If the call only wraps what
// the function was lent, there is none.
func (a *acquirer) acquire(s *state.State, c *state.Call) (branches []state.Branch, isLent bool) {
	if a.Goal.IsLock() {
		a.Heap.HavocRetested(s, c.Instr)
	}
	if a.site.Op != nil {
		b := state.Branch{S: s.Clone(), Results: a.Exits.UnknownResults(c)}
		if a.wrapsWhatIsLent(b, c) {
			return nil, true
		}
		return a.byRule(b, c), false
	}
	acquire := a.bySummary
	if a.site.Callback != nil {
		acquire = a.inCallback
	}
	for i := range a.site.Acquire.Cases {
		if b, ok := acquire(s.Clone(), c, i); ok {
			branches = append(branches, b)
		}
	}
	return branches, false
}

// keyedHandle returns the value that c locks or retains.
func (a *acquirer) keyedHandle(b state.Branch, c *state.Call) *term.Term {
	if a.site.Op != nil {
		return a.Heap.Operand(b, c, a.site.Op)
	}
	on := *a.site.Acquire.On
	if on.Root == summary.Result && on.Index < len(b.Results) {
		return a.Heap.ValueAt(b.S, b.Results[on.Index], on)
	}
	if handle := a.Heap.Resolve(b.S, c, on); handle != nil {
		return handle
	}
	return a.Terms.Constant(0)
}

// takesAgain reports whether c adds a count to the very handle that s holds.
func (a *acquirer) takesAgain(s *state.State, c *state.Call) bool {
	stacks := a.site.Keyed && !a.site.Pair.Shared
	return stacks && a.Heap.Designates(s, a.keyedHandle(state.Branch{S: s}, c), summary.AnyMethod) == memory.Surely
}

func newHandle(s *state.State, c *state.Call) *term.Term {
	handle := s.NewObject(hash.Mix(c.ID, 12), nil)
	handle.FromAcquire = true
	return handle
}

// byRule returns the branch on which c succeeds. For a lock it adds the one on which c fails, where an unlock is a fault.
func (a *acquirer) byRule(b state.Branch, c *state.Call) []state.Branch {
	s, op := b.S, a.site.Op
	a.Heap.Havoc(s, c.Args, nil)
	var handle *term.Term
	if a.site.Callee.ReturnsRetained() {
		b.Results[0] = c.Args[0]
	}
	if a.site.Keyed {
		handle = a.keyedHandle(b, c)
	} else {
		handle = newHandle(s, c)
		root, place := a.Heap.SelectorPlace(b, c, op.Value)
		if op.Value.Root == rules.Result {
			b.Results[op.Value.Index] = a.Effects.StoreAt(s, root, place.Path, handle, true)
		} else if s.RangeOf(root).IsZero() {
			return nil
		}
	}
	if !a.begin(s, c, handle) {
		return nil
	}
	if !a.site.Keyed && op.Value.Root != rules.Result {
		root, place := a.Heap.SelectorPlace(b, c, op.Value)
		a.Effects.StoreAt(s, root, place.Path, handle, false)
	}
	if op.Pair.ByCall && op.Value.Root == rules.Result && op.Value.Index > 0 {
		s.Ob.Companion = b.Results[0]
	}
	if op.Pair.Inferred && op.Value.Root == rules.Result {
		a.constrainBeside(b, c, op.Value.Index)
	}
	if op.Pair.Inferred && op.Value.Deref && comesWithResult(c, op) {
		s.Constrain(b.Results[0], summary.NonZero())
	}
	a.carriers.mark(b, c)
	if op.Owner != nil {
		s.Ob.Owner = a.Heap.Selected(b, c, *op.Owner).Identity()
	}
	if !a.Heap.MovesOne(b, c, op) {
		s.Ob.Vague, s.Ob.Unknown = true, "it moves a number of counts that is not followed"
	}
	if op.OK == nil {
		return []state.Branch{b}
	}
	status := a.Heap.Selected(b, c, op.OK.Of)
	status.FromAcquire = status.Kind == term.Symbol
	var branches []state.Branch
	success, failure := state.OutcomesOf(op.OK, status)
	if failed := b.Fork(); a.Goal.IsLock() && !s.Ob.Vague && failed.S.Constrain(status, failure) {
		failed.S.Ob.Count, failed.S.Ob.Failed = 0, true
		failed.S.Trace = &state.Trace{Event: verdict.Event{Kind: verdict.Fails, Instr: failed.S.Ob.At, Name: c.Name()}}
		branches = append(branches, failed)
	}
	if s.Constrain(status, success) {
		branches = append(branches, b)
	}
	return branches
}

// comesWithResult reports whether a call yields its result under the same condition as op. Then a nil result is taken to
// say that there is nothing else either:
//
//	value := C.get(key, &timestamp, &message)
func comesWithResult(c *state.Call, op *rules.Op) bool {
	return op.OK != nil && slices.ContainsFunc(c.Callee.Ops, func(other rules.Op) bool {
		return other.Role == rules.Acquire && other.Value.Root == rules.Result && other.OK != nil && other.OK.Of.String() == op.OK.Of.String()
	})
}

// wrapsWhatIsLent reports whether a standard acquire takes over a descriptor that
// the function did not make: a constant, a global, or an input. The standard library
// has no way to borrow one, so code wraps what it is only lent.
func (a *acquirer) wrapsWhatIsLent(b state.Branch, c *state.Call) bool {
	isStandard := c.Callee != nil && c.Callee.Obj != nil && a.IR.IsStandard(c.Callee.Pkg())
	return isStandard && slices.ContainsFunc(c.Callee.Rule().Takes, func(taken rules.Selector) bool {
		v, i := a.Heap.Selected(b, c, taken).Identity(), taken.Index
		if c.IsMethod() {
			i++
		}
		return isNumber(c.Source(i)) && (v.Kind == term.Constant || v.Rooted())
	})
}

func isNumber(v ssa.Value) bool { return v != nil && ir.IsInteger(v.Type()) }

// bySummary returns the branch for one case of the callee's acquire, if its guard can hold.
func (a *acquirer) bySummary(s *state.State, c *state.Call, variant int) (state.Branch, bool) {
	yield := a.site.Acquire.Cases[variant]
	b := state.Branch{S: s, Results: a.Exits.UnknownResults(c)}
	if !a.Exits.Guard(b, c, yield.Guard) {
		return b, false
	}
	for _, cond := range yield.Guard {
		if cond.Root == summary.Result {
			b.Results[cond.Index].FromAcquire = true
		}
	}
	a.Heap.HavocBy(s, c)
	var handle *term.Term
	if a.site.Keyed {
		handle = a.keyedHandle(b, c)
	} else {
		handle = newHandle(s, c)
	}
	if !a.begin(s, c, handle) {
		return b, false
	}
	s.Ob.Variant, s.Ob.Vague = variant, s.Ob.Vague || len(yield.Holders) > 1
	for _, holder := range yield.Holders {
		if holder.Root == summary.Result && len(holder.Path) == 0 {
			b.Results[holder.Index] = handle
		} else {
			a.Effects.Keep(b, c, holder, handle)
			a.clearErrorBeside(b, c, holder)
		}
	}
	a.carriers.mark(b, c)
	// The callee may also keep an argument that now holds the handle.
	subjects := a.Model.SummaryOf(c.Callee).Subjects
	for i := range subjects {
		v := a.Effects.SubjectValue(s, c, &subjects[i])
		if v == nil || v.Identity() == s.Ob.Handle && !a.Goal.IsLock() {
			continue // the case has said where the handle itself goes
		}
		if !s.Reaches(v) && !s.Ob.Handle.DerivesFrom(v.Unbox()) {
			continue
		}
		for _, holder := range summary.Unite(subjects[i].Cases).Holders {
			a.Effects.Keep(b, c, holder, v)
			s.Ob.Vague = s.Ob.Vague || a.Goal.IsLock() // a guard may know whether it has unlocked
		}
	}
	return b, true
}

// begin starts to follow handle, unless the call creates no obligation on this path.
func (a *acquirer) begin(s *state.State, c *state.Call, handle *term.Term) bool {
	st := a.site
	// A function that unlocks first was entered holding the lock. A sketch cannot tell what came first.
	wasHeld := a.Goal.IsLock() && !a.Goal.Rough && s.BalanceOf(handle, st.Pair.Name) < 0
	if st.Keyed && isNil(s, c, handle) {
		return false
	}
	if st.Keyed && wasHeld {
		*a.assumed |= assumption.CallerReleases
		return false
	}
	s.MarkTestedBefore()
	s.ConstrainReachable(handle)
	at := s.Written(c.Instr)
	s.Ob = state.Obligation{
		Handle: handle.Identity(), Name: handle.LastField(), Lock: a.LockOf(handle), Field: handle.Unbox().Step,
		At: at, Count: 1, Loose: st.Keyed && !a.Goal.IsLock(),
	}
	s.Ob.ByMethod = !st.Keyed && a.Model.HasMethodRelease(st.Pair)
	s.Ob.Vague = st.Keyed && s.BalanceOf(handle, st.Pair.Name) > 0 // a release may be an earlier acquire's
	s.Note(verdict.Event{Kind: verdict.Acquired, Instr: at, Name: c.Name()})
	if st.Borrows() {
		s.Ob.Count = 0
	}
	if st.Keyed && st.Pair.Kind == rules.Refcount && isKeptElsewhere(s) {
		a.Client.HandOver(s, false)
	}
	return true
}

// isKeptElsewhere reports whether the handle was stored out of sight before it was retained.
func isKeptElsewhere(s *state.State) bool {
	return slices.ContainsFunc(s.Memory, func(c state.Cell) bool {
		isCallers := c.Object.Rooted() && c.Object.Root.Place.Root != summary.Global
		isPrivate := c.Object.Local && !slices.Contains(s.Shared, c.Object)
		return !isCallers && !isPrivate && s.Reaches(c.Content)
	})
}

// isNil reports whether the operand of a keyed acquire is nil, and else assumes
// that it is not. A number, such as a device, can be 0.
func isNil(s *state.State, c *state.Call, handle *term.Term) bool {
	if i := slices.Index(c.Args, handle); i >= 0 && isNumber(c.Source(i)) {
		return false
	}
	return !s.Constrain(handle, summary.NonZero())
}

// inCallback returns the branch on which the literal has acquired the
// handle. The callee is taken to fail when the literal does, and a status that
// the literal stores in a variable to say that all went well.
func (a *acquirer) inCallback(s *state.State, c *state.Call, variant int) (state.Branch, bool) {
	yield, literal := a.site.Acquire.Cases[variant], a.site.Callback.Fn.(*ssa.Function)
	inner := &state.Call{Instr: c.Instr, Callee: a.Model.CalleeOf(literal), Free: a.Values(s, a.site.Callback.Bindings)}
	b := state.Branch{S: s, Results: a.Exits.UnknownResults(c)}
	if i := ir.ErrorIndex(c.Signature()); i >= 0 {
		status := summary.False
		if n := literal.Signature.Results().Len(); n > 0 && !ir.IsBool(literal.Signature.Results().At(n-1).Type()) {
			status = yield.Guard.Of(summary.Result, n-1).Truth()
		}
		s.Constrain(b.Results[i], status)
		b.Results[i].FromAcquire = true
	}
	a.Heap.HavocBy(s, c)
	if !a.begin(s, c, newHandle(s, c)) {
		return b, false
	}
	s.Ob.Variant = variant
	a.Assume(s, assumption.StatusIsSuccess)
	for _, i := range a.IR.Family(literal).Assigned[literal] {
		switch t := ir.Pointee(literal.FreeVars[i].Type()); {
		case ir.IsError(t) || ir.IsInteger(t):
			a.Heap.Write(s, inner.Free[i], a.Terms.Constant(0))
		case ir.IsBool(t):
			s.Ob.Unknown = "a flag that a function literal sets may say whether it was acquired"
			fallthrough
		default:
			a.Heap.HavocAt(s, inner.Free[i], nil)
		}
	}
	if n := len(b.Results); n > 0 && ir.ErrorIndex(c.Signature()) < 0 {
		s.Ob.Unknown = "the result of " + c.Name() + " may say whether it was acquired"
	}
	a.Effects.Keep(b, inner, yield.Holders[0], s.Ob.Handle)
	return b, true
}

// clearErrorBeside takes the error to be nil in a struct that a callee returns with the handle in another field.
func (a *acquirer) clearErrorBeside(b state.Branch, c *state.Call, holder summary.Place) {
	isOneDown := holder.Root == summary.Result && holder.Depth() == 1 && !holder.Has(summary.Wrap)
	if !isOneDown || holder.Path[len(holder.Path)-1].Kind != summary.Field {
		return
	}
	for _, step := range a.IR.ErrorFields(c.Signature().Results().At(holder.Index).Type()) {
		a.Assume(b.S, assumption.StatusIsSuccess)
		path := append(slices.Clone(holder.Path[:len(holder.Path)-1]), *step)
		b.Results[holder.Index] = a.Effects.StoreAt(b.S, b.Results[holder.Index], path, a.Terms.Constant(0), false)
	}
}

// constrainBeside narrows the other results of an inferred acquire to what its summary says that they are beside a handle:
//
//	cached, reading := lookup(key) // one of them is nil
func (a *acquirer) constrainBeside(b state.Branch, c *state.Call, result int) {
	var beside summary.Guard
	isFirst := true
	for _, exit := range a.Model.SummaryOf(c.Callee).Exits {
		switch {
		case exit.Way != summary.Returns || exit.Guard.Of(summary.Result, result).IsZero():
		case isFirst:
			beside, isFirst = exit.Guard, false
		default:
			beside = beside.Join(exit.Guard)
		}
	}
	for _, cond := range beside {
		if cond.Root == summary.Result && cond.Index != result && b.S.Constrain(b.Results[cond.Index], cond.Range) {
			b.Results[cond.Index].FromAcquire = true
		}
	}
}
