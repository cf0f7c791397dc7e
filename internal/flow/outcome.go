package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// An outcome is how some path ends: by leaving the function, by losing the
// handle in a loop, or with a misuse. Of the paths that end alike, the first is kept.
type outcome struct {
	key    uint64
	at     ssa.Instruction
	way    summary.Way
	guard  summary.Guard
	unwind *unwind // what leaves the function, unless it returns

	check  string // of a misuse
	reason Reason
	callee string

	ob         obligation
	holdings   []holding
	results    []summary.Value
	nilResults []bool
	clears     bool
	inResult   *summary.Place // where a lock is, if a result leads to it
	panicked   *unwind
	failedTest bool
	trace      *trace
	route      route
	doubts     []ssa.Value
}

// matters reports whether it is worth another run to settle a doubtful outcome.
func (o *outcome) matters(r *run) bool {
	switch {
	case len(o.doubts) == 0:
		return false
	case r.site != nil:
		return o.isFault()
	}
	// A doubtful return counts as possible. Callers seldom depend on the details of a large function's.
	return o.way != summary.Returns || r.release != "" || r.pkg.family(r.fn).size <= largeFunction
}

// isFault reports whether the path misuses the handle or still holds it.
func (o *outcome) isFault() bool { return o.check != "" || o.ob.count > 0 }

func (r *run) record(o *outcome) {
	if o.isFault() && len(o.doubts) == 0 {
		r.giveUp()
	}
	if r.byKey[o.key] == nil && !r.over {
		r.byKey[o.key] = o
		r.outcomes = append(r.outcomes, o)
	}
}

func (r *run) newOutcome(s *state, at ssa.Instruction) *outcome {
	key := mix(s.ob.hash(), bit(s.failedTest)|bit(s.panicked != nil && r.site != nil)<<1)
	if r.apart && s.ob.count > 0 {
		key += mix(r.routeKey(s), placeKey(at))
	}
	return &outcome{
		key: key, at: at, ob: s.ob, panicked: s.panicked, failedTest: s.failedTest,
		trace: s.trace, route: s.route, doubts: s.doubts,
	}
}

// misuse records a release or use of the handle that is wrong on this path.
func (r *run) misuse(s *state, c *call, check string, reason Reason) {
	if s.ob.vague {
		return
	}
	o := r.newOutcome(s, s.written(c.instr))
	o.check, o.reason, o.callee = check, reason, c.name()
	o.key = mix(uint64(o.at.Pos()), hashString(check)+bit(s.failedTest))
	r.record(o)
}

// lose records that the acquire runs again while its last handle is still owed.
func (r *run) lose(s *state, at ssa.Instruction, reason Reason) {
	o := r.newOutcome(s, at)
	o.reason = reason
	o.key = mix(o.key, uint64(reason))
	r.record(o)
}

// finish records that the path leaves the function.
func (r *run) finish(s *state, at ssa.Instruction, way summary.Way, results []*term) {
	if r.site != nil && s.ob.handle == nil {
		return
	}
	r.checkResults(s, at, results)
	o := r.newOutcome(s, at)
	o.way, o.unwind, o.guard = way, s.top().unwinding, r.guardOf(s, at, results)
	o.key = mix(o.key, uint64(way)) + r.evidence.exitKey(at)
	for _, cond := range o.guard {
		o.key = mix(o.key, hashRange(cond.Range)+uint64(cond.Root)<<8+uint64(cond.Index)<<1+bit(cond.Len))
	}
	switch {
	case r.log != nil:
		for _, h := range r.holdings(s, results, matters) {
			r.log.held(h)
		}
		r.describeResults(s, o, results)
		if way == summary.Returns {
			r.log.returned(s)
		}
	case r.site == nil || s.ob.count > 0:
		o.holdings = r.holdings(s, results, s.isHandle)
		for _, h := range o.holdings {
			o.key = mix(o.key, hashString(h.at.String()))
		}
		if r.isLock() {
			o.inResult = placeInResults(s.ob.handle, results)
		}
		if r.site == nil {
			o.clears = r.resolve(s, &call{args: r.params, free: r.free}, *r.subject).identity() != s.ob.handle
			o.key += bit(o.clears)
		} else if len(o.holdings) > 0 && !r.isLock() {
			r.releases = true
		}
	}
	r.record(o)
}

// placeInResults names t from the result that it is a field of, unless callers can name it without.
func placeInResults(t *term, results []*term) *summary.Place {
	if own, ok := t.toPlace(); ok && !own.Has(summary.Element) || t.kind != fieldAddr {
		return nil
	}
	i := slices.Index(results, t.object())
	if i < 0 {
		return nil
	}
	place := &summary.Place{Root: summary.Result, Index: i, Address: true}
	for ; t.kind == fieldAddr; t = t.base {
		place.Path = append(place.Path, *t.step)
	}
	place.Path = append(place.Path, *derefStep)
	slices.Reverse(place.Path)
	return place
}

// guardOf returns what is known of the results and deciding parameters, as far
// as every path that was merged into this one agrees.
func (r *run) guardOf(s *state, at ssa.Instruction, results []*term) summary.Guard {
	var guard summary.Guard
	add := func(cond summary.Cond, t *term, always summary.Range) {
		if cond.Range = s.rangeOf(t); !cond.Range.Equal(always) {
			guard = append(guard, cond)
		}
	}
	for _, i := range r.tracked.guards {
		param := r.params[i]
		if s.ob.handle != nil && r.site == nil && s.ob.handle.derivesFrom(param) {
			continue
		}
		add(summary.Cond{Root: summary.Param, Index: i}, param, summary.Any())
		for _, d := range param.derived {
			if d.kind == length && !s.rangeOf(param).IsZero() {
				add(summary.Cond{Root: summary.Param, Index: i, Len: true}, d, summary.AtLeast(0))
			}
		}
	}
	if r.recovered != nil {
		add(summary.Cond{Root: summary.Recovered}, r.recovered, summary.Any())
	}
	ret, _ := at.(*ssa.Return)
	for i, result := range results {
		t := r.fn.Signature.Results().At(i).Type()
		if !reportsOn(t) || !r.tracked.seeded && (ret == nil || !isConstant(ret.Results[i])) {
			continue
		}
		known := s.rangeOf(result)
		if result.kind != constant || !isInteger(t) {
			known = known.Truth()
		}
		if !known.IsAny() {
			guard = append(guard, summary.Cond{Root: summary.Result, Index: i, Range: known})
		}
	}
	return guard
}

func isConstant(v ssa.Value) bool {
	_, ok := v.(*ssa.Const)
	return ok
}

func isAlloc(v ssa.Value) bool {
	_, ok := v.(*ssa.Alloc)
	return ok
}

func (r *run) describeResults(s *state, o *outcome, results []*term) {
	if o.unwind != nil {
		o.key = mix(o.key, hashString(o.unwind.cause.Class()))
	}
	for _, result := range results {
		var v summary.Value
		if place, ok := result.toPlace(); ok && result.kind != box && result.kind != view && place.Depth() <= maxDepth && !place.Has(summary.Element) {
			v.Same = &place
			o.key = mix(o.key, result.shape)
		}
		v.Fresh = result.unbox().local && r.isUnshared(s, result.unbox())
		if v.Type = result.typeName; result.kind == box {
			v.Type = types.TypeString(result.dynamic, nil)
		}
		o.key = mix(o.key, hashString(v.Type)+bit(v.Fresh))
		o.results = append(o.results, v)
		o.nilResults = append(o.nilResults, s.rangeOf(result).IsZero())
	}
}

// isUnshared reports whether nothing but the results refers to a local object.
func (r *run) isUnshared(s *state, object *term) bool {
	for _, shared := range s.shared {
		if shared == object {
			return false
		}
	}
	return len(r.holdings(s, nil, func(t *term) bool { return t == object })) == 0
}

// effectOf says where the holdings of one value are, as a summary does.
func effectOf(holdings []holding) summary.Effect {
	var e summary.Effect
	for _, h := range holdings {
		if h.opaque {
			e.Escapes = true
		} else {
			e = e.Unite(summary.Effect{Holders: []summary.Place{h.at}})
		}
	}
	return e
}
