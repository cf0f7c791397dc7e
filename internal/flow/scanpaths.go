package flow

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Start returns s once for each way in which the error parameters can be
// nil, so that a summary says what a function such as errors.Is makes of nil.
func (l *log) Start(s *state) []*state {
	states := []*state{s}
	for _, i := range l.tracked.guards {
		if !isError(l.fn.Params[i].Type()) {
			continue
		}
		for _, isNil := range states {
			notNil := isNil.clone()
			isNil.assume(l.params[i], isFalse)
			notNil.assume(l.params[i], summary.NonZero())
			states = append(states, notNil)
		}
	}
	return states
}

// Accessed notes that a parameter must be live.
func (l *log) Accessed(_ *state, _ ssa.Instruction, address *term) { l.used(address) }

// Intercept notes the parameters that a call needs to be live.
func (l *log) Intercept(_ *state, c *call) ([]branch, bool) {
	if c.callee == nil {
		return nil, true
	}
	uses := l.pkg.summaryOf(c.callee).Uses
	for i, arg := range c.args {
		if c.needsLive(i, uses) {
			l.used(arg)
		}
	}
	return nil, true
}

// MayDestroy notes that the package does not simply forget a field.
func (l *log) MayDestroy(_ *state, _ *call, t *term) { l.pkg.fields.note(t, fate{}) }

// ReleaseAll notes that what t holds is released by a call that hides how.
func (l *log) ReleaseAll(s *state, _ *call, t *term) {
	l.escape(s, t, false)
	l.giveAway(s, t, cover{}, func(leaf *term, _ cover) { l.pkg.fields.note(leaf, fate{release: summary.Take}) })
}

// Finish records a way out, and where it leaves the inputs.
func (l *log) Finish(s *state, at ssa.Instruction, way summary.Way, results []*term) {
	o := l.exitOutcome(s, at, way, results)
	for _, h := range l.holdings(s, results, matters) {
		l.held(h)
	}
	l.describeResults(s, o, results)
	if way == summary.Returns {
		l.noteBalances(s)
	}
	l.record(o)
}

// Matters implements [client].
func (l *log) Matters(o *outcome) bool { return l.isWorthSettling(o) }
func (l *log) describeResults(s *state, o *outcome, results []*term) {
	if o.unwind != nil {
		o.key = mix(o.key, hashString(o.unwind.cause.Class()))
	}
	for _, result := range results {
		var v summary.Value
		if place, ok := result.toPlace(); ok && result.kind != box && result.kind != view && place.Depth() <= maxDepth && !place.Has(summary.Element) {
			v.Same = &place
			o.key = mix(o.key, result.shape)
		}
		v.Fresh = result.unbox().local && l.isUnshared(s, result.unbox())
		if v.Type = result.typeName; result.kind == box {
			v.Type = types.TypeString(result.dynamic, nil)
		}
		o.key = mix(o.key, hashString(v.Type)+bit(v.Fresh))
		o.results = append(o.results, v)
		o.nilResults = append(o.nilResults, s.rangeOf(result).IsZero())
	}
}

// isUnshared reports whether nothing but the results refers to a local object.
func (l *log) isUnshared(s *state, object *term) bool {
	for _, shared := range s.shared {
		if shared == object {
			return false
		}
	}
	return len(l.holdings(s, nil, func(t *term) bool { return t == object })) == 0
}
