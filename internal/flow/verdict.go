package flow

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A judgement weighs the outcomes of the last run for one site.
type judgement struct {
	*findings
	pkg     *Package
	verdict Verdict
	yields  []*outcome        // those that pass the obligation to the caller
	joined  []ssa.Instruction // later acquires whose surplus count is reported here
}

// judge decides the obligation of the site of q.
func (p *Package) judge(q question) *judgement {
	fn, st := q.fn, q.site
	j := &judgement{findings: p.explorer.explore(q), pkg: p}
	j.verdict.Obligation = Obligation{Func: fn, At: st.instr, Pair: st.pair, Callee: st.callee.name, Origin: st.origin(), Op: st.op}
	j.verdict.ReleasesReceiver = p.hasMethodRelease(st.pair)
	if a := st.acquire; a != nil {
		j.verdict.On, j.verdict.Release, j.verdict.Summary = a.On, a.Release, a
		if holders := a.Cases[0].Holders; len(holders) > 0 {
			j.verdict.Holder = &holders[0]
		}
		if st.callback != nil {
			j.verdict.Captured = st.callback.Fn.(*ssa.Function).FreeVars[j.verdict.Holder.Index].Name()
		}
	}
	defer j.addHandling()
	if st.presumed {
		j.judgePresumed()
		return j
	}
	j.judgeMisuse()
	if !slices.ContainsFunc(j.verdict.Reports, func(r Report) bool { return r.Check == finding.WrongRelease && r.Reason != NotAcquired }) {
		j.judgeLeaks()
	}
	if j.over {
		j.undecided("the function is past the analysis budget")
	} else if j.cutShort {
		j.undecided("it is released, but the budget ends before every later use is checked")
	} else if !j.arrives {
		j.undecided("no path seems to reach it")
	}
	if len(j.verdict.Reports) > 0 {
		j.verdict.Undecided = ""
	}
	return j
}

func (j *judgement) undecided(reason string) {
	if j.verdict.Undecided == "" {
		j.verdict.Undecided = reason
	}
}

func (j *judgement) report(o *outcome, check string, reason Reason) *Report {
	r := Report{Obligation: j.verdict.Obligation, Check: check, Reason: reason, End: o.at, EndCallee: o.callee}
	if j.apart {
		r.Lap, r.Left = o.route.lap, o.route.left
	} else {
		r.Path = o.trace.events()
	}
	r.At = o.ob.at
	r.NextCall = reason == NextIteration && len(j.pkg.family(j.fn).uses[r.At.Parent()]) > 1 && j.pkg.loopAround(r.At, anyLoop) == nil
	if u := o.panicked; u != nil {
		r.Panic = &Event{Kind: Unwinds, Instr: u.at, Panic: &u.cause, Goexit: u.way == summary.Goexits}
	}
	j.verdict.Reports = append(j.verdict.Reports, r)
	return &j.verdict.Reports[len(j.verdict.Reports)-1]
}

func (j *judgement) judgeMisuse() {
	for _, o := range j.outcomes {
		switch {
		case o.check == "" || len(o.doubts) > 0 || j.isExcused(o):
		case o.check == finding.UseAfterRelease && j.site.pair.Uses != nil && j.pkg.inTest(j.fn):
			// Tests check that a closed handle gives an error.
		case o.reason == NotAcquired && j.site.pair.Owed != rules.Always:
		default:
			j.report(o, o.check, o.reason)
		}
	}
}

// A debt is an outcome on which the handle is still owed.
type debt struct {
	*outcome
	why   Reason
	field *summary.Step
}

func (j *judgement) judgeLeaks() {
	var debts []debt
	for _, o := range j.outcomes {
		if o.check == "" && o.ob.count > 0 && !o.ob.reacquired && j.site.pair.Owed != rules.Never {
			if d, owed := j.debtOf(o); owed {
				debts = append(debts, d)
			}
		}
	}
	if j.goal.isSignal() && (j.twinLoops || !j.owns && !j.byGoroutine) {
		return
	}
	if j.site.keyed {
		debts = j.lessIntended(debts)
	}
	debts = slices.DeleteFunc(debts, func(d debt) bool { return !j.isOwed(d.outcome) || !j.isCertain(d) })
	// An ordinary path outranks one through a panic, and a loop is named before the exit after it.
	rank := func(d debt) int { return 2*int(bit(d.panicked != nil)) + int(bit(d.why != NextIteration)) }
	slices.SortStableFunc(debts, func(a, b debt) int { return rank(a) - rank(b) })
	j.weighExits(debts)
	var reported []ssa.Instruction
	for _, d := range debts {
		j.joined = append(j.joined, d.ob.joined...)
		if !j.apart && slices.Contains(reported, d.ob.at) {
			continue
		}
		reported = append(reported, d.ob.at)
		check := finding.Leak
		if d.panicked != nil {
			check = finding.PanicLeak
		}
		if r := j.report(d.outcome, check, d.why); d.field != nil {
			r.Field, r.Owner = d.field.Var(), j.pkg.fieldOwners[d.field.Var()]
		}
	}
}

// isExclusive reports whether the acquire is a plain lock, outside any loop that
// might take a given number of them: taking it again while it is held is never meant.
func (j *judgement) isExclusive() bool {
	return j.goal.isLock() && !j.goal.isSignal() && j.site.pair.Builtin && j.site.op != nil && j.site.op.OK == nil && j.pkg.countedLoop(j.site.instr) == nil
}

// debtOf reports whether the counts that are left exceed the holders that can release them.
func (j *judgement) debtOf(o *outcome) (debt, bool) {
	d := debt{outcome: o, why: o.reason}
	var holders []holding
	for _, h := range o.holdings {
		if j.goal.isLock() && !h.at.Has(summary.Wrap) {
			continue
		}
		if outlook, i := j.pkg.prospectOf(h.at.Path, j.site.pair); outlook == stranded && h.value.identity() == o.ob.handle && h.at.Depth() <= maxDepth {
			d.why, d.field = Stranded, &h.at.Path[i]
		} else {
			holders = append(holders, h)
		}
	}
	switch {
	case len(holders) == 0:
		return d, true
	case j.site.pair.Kind == rules.Refcount && len(holders) < o.ob.count && !o.ob.vague:
		return debt{outcome: o}, true
	case j.isBesideError(o, holders):
		return debt{outcome: o, why: BesideError}, true
	}
	yield := *o
	yield.holdings = holders
	j.yields = append(j.yields, &yield)
	return d, false
}

// isBesideError reports whether the handle is only in results that callers drop, since an error comes with them.
func (j *judgement) isBesideError(o *outcome, holders []holding) bool {
	i := errorIndex(j.fn.Signature)
	if i < 0 || j.goal.isLock() || slices.ContainsFunc(holders, func(h holding) bool {
		return h.at.Root != summary.Result || h.at.Index == i || h.value.identity() != o.ob.handle || h.at.Has(summary.Wrap) && h.at.Depth() == 0
	}) {
		return false
	}
	if !o.guard.Of(summary.Result, i).Has(0) {
		return !j.pkg.callersRelease(j.fn)
	}
	return false
}

// isOwed reports whether the pair asks for a release on a path that ends so.
func (j *judgement) isOwed(o *outcome) bool {
	pair := j.site.pair
	leaves := o.reason == Exit
	switch {
	case j.twinLoops && o.ob.vague && o.panicked == nil, j.twinLoops && o.reason == AcquiredAgain:
		return false
	case j.isExcused(o), o.reason == AcquiredAgain && !j.loopReleases && !j.isExclusive():
		return false
	case pair.Owed == rules.OnSuccess:
		return o.panicked == nil && (!leaves || !mayFail(j.fn, o))
	case pair.Owed == rules.IfPaired && (!j.releases || o.ob.delegated):
		return false
	case j.goal.isSignal() && o.ob.vague:
		return false // it is one of several that a loop acquires
	}
	return !leaves || !j.pkg.endsProcess(j.fn, o.way)
}

// isCertain reports whether nothing out of sight can have taken the handle on the path.
func (j *judgement) isCertain(d debt) bool {
	for _, l := range d.ob.loans {
		if !j.vouched[l] {
			j.undecided("it is passed to a call that cannot be resolved")
			return false
		}
	}
	switch {
	case d.ob.unknown != "":
		j.undecided(d.ob.unknown)
	case d.ob.dropped && j.makesUp:
		j.undecided("a callee releases it on some paths, and the function on others")
	case j.goal.isLock() && j.hasProxy(d.ob.lock):
		j.undecided("a function value may release it")
	case j.isExpectedToPanic() || j.isExpectedToFail():
		j.undecided("the test may expect the call to fail")
	case len(d.doubts) > 0:
		j.undecided("its paths depend on too many conditions")
	case j.site.acquire != nil && j.site.acquire.Maybe && j.releases:
		j.undecided(j.site.callee.name + " yields a new handle only sometimes")
	default:
		return true
	}
	return false
}
