package flow

import (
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

// isFault reports whether the path misuses the handle or still holds it.
func (o *outcome) isFault() bool { return o.check != "" || o.ob.count > 0 }

// record keeps an outcome, unless one that ends alike came first.
func (r *run) record(o *outcome) {
	if r.byKey[o.key] == nil && !r.over {
		r.byKey[o.key] = o
		r.outcomes = append(r.outcomes, o)
	}
}

func (r *run) newOutcome(s *state, at ssa.Instruction) *outcome {
	key := mix(s.ob.hash(), bit(s.failedTest)|bit(s.panicked != nil && r.goal.isOwed())<<1)
	if r.goal.apart && s.ob.count > 0 {
		key += mix(r.routeKey(s), placeKey(at))
	}
	return &outcome{
		key: key, at: at, ob: s.ob, panicked: s.panicked, failedTest: s.failedTest,
		trace: s.trace, route: s.route, doubts: s.doubts,
	}
}

// exitOutcome returns the outcome of a path that leaves the function, for a client to complete and record.
func (r *run) exitOutcome(s *state, at ssa.Instruction, way summary.Way, results []*term) *outcome {
	o := r.newOutcome(s, at)
	o.way, o.unwind, o.guard = way, s.top().unwinding, r.guardOf(s, at, results)
	o.key = mix(o.key, uint64(way))
	for _, cond := range o.guard {
		o.key = mix(o.key, hashRange(cond.Range)+uint64(cond.Root)<<8+uint64(cond.Index)<<1+bit(cond.Len))
	}
	return o
}

// noteHolders adds to an outcome the places at which the handle outlives the function.
func (r *run) noteHolders(s *state, o *outcome, results []*term) {
	o.holdings = r.holdings(s, results, s.isHandle)
	for _, h := range o.holdings {
		o.key = mix(o.key, hashString(h.at.String()))
	}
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
		if s.ob.handle != nil && !r.goal.isOwed() && s.ob.handle.derivesFrom(param) {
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
