package judge

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/effects"
	"github.com/pairlint/pairlint/internal/flow/follow"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/interp"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/owner"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// The reasons for being undecided that more than one place gives.
const (
	unresolvedCall    = "it is passed to a call that cannot be resolved"
	tooManyConditions = "its paths depend on too many conditions"
)

func pastBound(callee string) string {
	return "it is passed to " + callee + ", which is past a bound of the analysis"
}

// A judgement weighs the outcomes of the last run for one site.
type judgement struct {
	*follow.Findings
	*Judge
	verdict verdict.Verdict
	yields  []*interp.Outcome // those that pass the obligation to the caller
	joined  []ssa.Instruction // later acquires whose surplus count is reported here
}

// decide decides the obligation of the site of q.
func (jd *Judge) decide(q follow.Question) *judgement {
	fn, st := q.Fn, q.Site
	j := &judgement{Findings: jd.explorer.Explore(q), Judge: jd}
	j.verdict.Obligation = verdict.Obligation{Func: fn, At: st.Instr, Pair: st.Pair, Callee: st.Callee.Name, Origin: st.Origin(), Op: st.Op}
	j.verdict.ReleasesReceiver = jd.Model.HasMethodRelease(st.Pair)
	if a := st.Acquire; a != nil {
		j.verdict.On, j.verdict.Release, j.verdict.Summary = a.On, a.Release, a
		if holders := a.Cases[0].Holders; len(holders) > 0 {
			j.verdict.Holder = &holders[0]
		}
		if st.Callback != nil {
			j.verdict.Captured = st.Callback.Fn.(*ssa.Function).FreeVars[j.verdict.Holder.Index].Name()
		}
	}
	if j.assume(j.Assumed); st.IsGuessed() {
		j.assume(assumption.LooksLikeAcquire)
	}
	defer j.addHandling()
	if st.Presumed {
		j.judgePresumed()
		return j
	}
	j.judgeMisuse()
	if !slices.ContainsFunc(j.verdict.Reports, func(r verdict.Report) bool { return r.Check == finding.WrongRelease && r.Reason != verdict.NotAcquired }) {
		j.judgeLeaks()
	}
	if j.Over {
		j.giveUp("the function is past the analysis budget")
	} else if j.CutShort {
		j.giveUp("it is released, but the budget ends before every later use is checked")
	} else if !j.Arrives {
		j.undecided("no path seems to reach it")
	}
	return j
}

func (j *judgement) assume(guesses assumption.Set) { j.verdict.Assumed |= guesses }

// giveUp makes the obligation undecided because a bound was reached.
func (j *judgement) giveUp(reason string) {
	if !j.verdict.GaveUp {
		j.verdict.Undecided, j.verdict.GaveUp = reason, true
	}
}

func (j *judgement) undecided(reason string) {
	if j.verdict.Undecided == "" {
		j.verdict.Undecided = reason
	}
}

func (j *judgement) report(o *interp.Outcome, check string, reason verdict.Reason) *verdict.Report {
	r := verdict.Report{Obligation: j.verdict.Obligation, Check: check, Reason: reason, End: o.At, EndCallee: o.Callee}
	if j.Apart {
		r.Lap, r.Left = o.Route.Lap, o.Route.Left
	} else {
		r.Path = o.Trace.Events()
	}
	r.At = o.Ob.At
	r.NextCall = reason == verdict.NextIteration && len(j.IR.Family(j.Fn).Uses[r.At.Parent()]) > 1 && j.IR.LoopAround(r.At, ir.AnyLoop) == nil
	if u := o.Panicked; u != nil {
		r.Panic = &verdict.Event{Kind: verdict.Unwinds, Instr: u.At, Panic: &u.Cause, Goexit: u.Way == summary.Goexits}
	}
	j.verdict.Reports = append(j.verdict.Reports, r)
	return &j.verdict.Reports[len(j.verdict.Reports)-1]
}

func (j *judgement) judgeMisuse() {
	for _, o := range j.Outcomes {
		switch {
		case o.Check == "" || len(o.Doubts) > 0 || j.isExcused(o):
		case o.Check == finding.UseAfterRelease && j.Site.Pair.Uses != nil && j.IR.InTest(j.Fn):
			// Tests check that a closed handle gives an error.
		case o.Reason == verdict.NotAcquired && j.Site.Pair.Owed != rules.Always:
		default:
			j.report(o, o.Check, o.Reason)
		}
	}
}

// A debt is an outcome on which the handle is still owed.
type debt struct {
	*interp.Outcome
	why   verdict.Reason
	field *summary.Step
}

func (j *judgement) judgeLeaks() {
	var debts []debt
	for _, o := range j.Outcomes {
		if o.Check == "" && o.Ob.Count > 0 && !o.Ob.Reacquired && j.Site.Pair.Owed != rules.Never {
			if d, owed := j.debtOf(o); owed {
				debts = append(debts, d)
			}
		}
	}
	if j.Goal.IsSignal() && (j.TwinLoops || !j.Owns && !j.ByGoroutine) {
		if len(debts) > 0 {
			j.assume(assumption.EndedElsewhere)
		}
		return
	}
	if j.Site.Keyed {
		debts = j.lessIntended(debts)
	}
	debts = slices.DeleteFunc(debts, func(d debt) bool { return !j.isOwed(d.Outcome) || !j.isCertain(d) })
	// An ordinary path outranks one through a panic, and a loop is named before the exit after it.
	rank := func(d debt) int {
		return 2*int(hash.Bit(d.Panicked != nil)) + int(hash.Bit(d.why != verdict.NextIteration))
	}
	slices.SortStableFunc(debts, func(a, b debt) int { return rank(a) - rank(b) })
	j.weighExits(debts)
	var reported []ssa.Instruction
	for _, d := range debts {
		j.joined = append(j.joined, d.Ob.Joined...)
		if !j.Apart && slices.Contains(reported, d.Ob.At) {
			continue
		}
		reported = append(reported, d.Ob.At)
		check := finding.Leak
		if d.Panicked != nil {
			check = finding.PanicLeak
		}
		if r := j.report(d.Outcome, check, d.why); d.field != nil {
			r.Field, r.Owner = d.field.Var(), j.IR.FieldOwners[d.field.Var()]
		}
	}
}

// isExclusive reports whether the acquire is a plain lock, outside any loop that
// might take a given number of them: taking it again while it is held is never meant.
func (j *judgement) isExclusive() bool {
	return j.Goal.IsLock() && !j.Goal.IsSignal() && j.Site.Pair.Builtin && j.Site.Op != nil && j.Site.Op.OK == nil && j.IR.CountedLoop(j.Site.Instr) == nil
}

// debtOf reports whether the counts that are left exceed the holders that can release them.
func (j *judgement) debtOf(o *interp.Outcome) (debt, bool) {
	d := debt{Outcome: o, why: o.Reason}
	var holders []effects.Holding
	for _, h := range o.Holdings {
		if j.Goal.IsLock() && !h.At.Has(summary.Wrap) {
			continue
		}
		if outlook, i := j.Owners.OwnershipOf(h.At.Path, j.Site.Pair); outlook == owner.NeverReleased && h.Value.Identity() == o.Ob.Handle && h.At.Depth() <= summary.MaxHandleDepth {
			d.why, d.field = verdict.Stranded, &h.At.Path[i]
		} else {
			holders = append(holders, h)
		}
	}
	switch {
	case len(holders) == 0:
		return d, true
	case j.Site.Pair.Kind == rules.Refcount && len(holders) < o.Ob.Count && !o.Ob.Vague:
		return debt{Outcome: o}, true
	case j.isBesideError(o, holders):
		return debt{Outcome: o, why: verdict.BesideError}, true
	}
	yield := *o
	yield.Holdings = holders
	j.yields = append(j.yields, &yield)
	return d, false
}

// isBesideError reports whether the handle is only in results that callers drop, since an error comes with them.
func (j *judgement) isBesideError(o *interp.Outcome, holders []effects.Holding) bool {
	i := ir.ErrorIndex(j.Fn.Signature)
	if i < 0 || j.Goal.IsLock() || slices.ContainsFunc(holders, func(h effects.Holding) bool {
		return h.At.Root != summary.Result || h.At.Index == i || h.Value.Identity() != o.Ob.Handle || h.At.Has(summary.Wrap) && h.At.Depth() == 0
	}) {
		return false
	}
	if o.Guard.Of(summary.Result, i).Has(0) {
		return false
	}
	if j.callersRelease(j.Fn, 0) {
		j.assume(assumption.CallerReleases)
		return false
	}
	return true
}

// isOwed reports whether a release is due on a path that ends so.
func (j *judgement) isOwed(o *interp.Outcome) bool {
	if !j.isAskedFor(o) {
		return false
	}
	excuse := j.excuseFor(o)
	j.assume(excuse)
	return excuse == 0
}

// isAskedFor reports whether the pair's contract asks for a release on a path that ends so.
func (j *judgement) isAskedFor(o *interp.Outcome) bool {
	leaves := o.Reason == verdict.Exit
	switch {
	case j.isExcused(o):
		return false
	case j.Site.Pair.Owed == rules.OnSuccess:
		return o.Panicked == nil && (!leaves || !mayFail(j.Fn, o))
	}
	return !leaves || !j.IR.EndsProcess(j.Fn, o.Way)
}

// excuseFor returns the guess by which a count that a path keeps is given back after all, if there is one.
func (j *judgement) excuseFor(o *interp.Outcome) assumption.Set {
	isAgain := o.Reason == verdict.AcquiredAgain
	switch {
	case j.TwinLoops && (isAgain || o.Ob.Vague && o.Panicked == nil):
		return assumption.EveryElement // one loop acquires and another releases
	case isAgain && !j.LoopReleases && !j.isExclusive():
		return assumption.EveryElement // the loop is there to take several
	case j.Site.Pair.Owed == rules.IfPaired && (!j.Releases || o.Ob.Delegated):
		return assumption.EndedElsewhere
	case j.Goal.IsSignal() && o.Ob.Vague:
		return assumption.EndedElsewhere // it is one of several that a loop acquires
	}
	return 0
}

// isCertain reports whether nothing out of sight can have taken the handle on the path.
func (j *judgement) isCertain(d debt) bool {
	for _, l := range d.Ob.Loans {
		if !j.Vouched[l] {
			j.undecided(unresolvedCall)
			return false
		}
		j.assume(assumption.OnlyBorrows)
	}
	switch {
	case d.Ob.UnseenIn != "":
		j.giveUp(pastBound(d.Ob.UnseenIn))
	case d.Ob.Unknown != "":
		j.undecided(d.Ob.Unknown)
	case d.Ob.Dropped && j.MakesUp:
		j.undecided("a callee releases it on some paths, and the function on others")
	case j.Goal.IsLock() && j.hasProxy(d.Ob.Lock):
		j.undecided("a function value may release it")
	case j.isExpectedToPanic() || j.isExpectedToFail():
		j.undecided("the test may expect the call to fail")
	case len(d.Doubts) > 0:
		j.giveUp(tooManyConditions)
	case j.Site.Acquire != nil && j.Site.Acquire.Maybe && j.Releases:
		j.undecided(j.Site.Callee.Name + " yields a new handle only sometimes")
	default:
		return true
	}
	return false
}
