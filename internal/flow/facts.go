package flow

import (
	"go/token"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

var (
	isFalse = summary.Exactly(0)
	isTrue  = summary.Exactly(1)

	negated = map[token.Token]token.Token{
		token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ,
		token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
	}
	mirrored = map[token.Token]token.Token{
		token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR,
		token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
	}
)

func isComparison(op token.Token) bool {
	switch op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return true
	}
	return false
}

// isTest reports whether t compares a value with a constant. What is learnt of
// such a term is recorded for the value.
func (t *term) isTest() bool {
	return t.kind == operation && isComparison(t.op) && t.index.kind == constant
}

// tested returns the value that t tests, or t if it is no test.
func (t *term) tested() *term {
	for t.isTest() {
		t = t.base
	}
	return t
}

// compare returns the term for "x op y".
func (r *run) compare(op token.Token, x, y *term) *term {
	if x.kind == constant && y.kind != constant {
		x, y, op = y, x, mirrored[op]
	}
	if y.kind == constant {
		if x.kind == constant {
			return r.boolean(summary.Satisfying(op, y.n).Has(x.n))
		}
		return &term{kind: operation, op: op, base: x, index: y, shape: mix(x.shape, y.shape+uint64(op))}
	}
	if x.kind == box && y.kind == box {
		x, y = x.base, y.base
		return r.compare(op, x, y)
	}
	switch op {
	case token.NEQ, token.GEQ, token.LEQ:
		return r.not(r.compare(negated[op], x, y))
	case token.GTR:
		return r.compare(token.LSS, y, x)
	}
	switch {
	case x == y:
		return r.boolean(op == token.EQL)
	case op == token.EQL && distinct(x.unbox(), y.unbox()):
		return r.boolean(false)
	case op == token.EQL && x.shape > y.shape:
		x, y = y, x
	}
	return x.derive(operation, nil, y, op)
}

// distinct reports whether x and y cannot be the same object.
func distinct(x, y *term) bool {
	return x != y && (x.local && (y.local || y.rooted()) || y.local && x.rooted())
}

func (r *run) not(t *term) *term { return r.compare(token.EQL, t, r.constant(0)) }

func (r *run) boolean(b bool) *term {
	if b {
		return r.constant(1)
	}
	return r.constant(0)
}

func (r *run) constant(n int64) *term {
	t := r.constants[n]
	if t == nil {
		t = &term{kind: constant, n: n, shape: mix(1, uint64(n))}
		r.constants[n] = t
	}
	return t
}

// rangeOf returns the values that t can have.
func (s *state) rangeOf(t *term) summary.Range {
	switch t.kind {
	case constant:
		return summary.Exactly(t.n)
	case box, wrap, closure, fieldAddr, elemAddr:
		return summary.AtLeast(1)
	case view:
		return s.rangeOf(t.base)
	case operation:
		if t.isTest() {
			return decide(t.op, s.rangeOf(t.base), summary.Exactly(t.index.n))
		}
	}
	known := summary.Any()
	for i := len(s.facts) - 1; i >= 0; i-- {
		if s.facts[i].of == t {
			known = s.facts[i].in
			break
		}
	}
	switch {
	case t.kind == length && (s.hasHandleAsElement(t.base) || t.base.isString() && !s.admits(t.base, isFalse)):
		return known.Meet(summary.AtLeast(1))
	case t.kind == length && s.rangeOf(t.base).IsZero():
		return isFalse
	case t.kind == length:
		return known.Meet(summary.AtLeast(0))
	case t.kind == operation && isComparison(t.op) && known.IsAny():
		return decide(t.op, s.rangeOf(t.base), s.rangeOf(t.index))
	}
	return known
}

// decide returns what "x op y" can be.
func decide(op token.Token, x, y summary.Range) summary.Range {
	switch {
	case y.Lo == y.Hi && x.Meet(summary.Satisfying(op, y.Lo)).IsEmpty():
		return isFalse
	case y.Lo == y.Hi && x.Meet(summary.Satisfying(negated[op], y.Lo)).IsEmpty():
		return isTrue
	case op == token.EQL && x.Meet(y).IsEmpty(), op == token.LSS && x.Lo >= y.Hi:
		return isFalse
	case op == token.LSS && x.Hi < y.Lo:
		return isTrue
	}
	return summary.Range{Lo: 0, Hi: 1}
}

func (s *state) admits(t *term, in summary.Range) bool { return !s.rangeOf(t).Meet(in).IsEmpty() }

// assume records that t is in a range. If that contradicts what is known, it
// reports false and changes nothing.
func (s *state) assume(t *term, in summary.Range) bool {
	known := s.rangeOf(t)
	met := known.Meet(in)
	if met.IsEmpty() {
		return false
	}
	if met.Equal(known) {
		return true
	}
	switch {
	case t.kind == view:
		return s.assume(t.base, in)
	case t.isTest() && met.IsZero():
		return s.assume(t.base, summary.Satisfying(negated[t.op], t.index.n))
	case t.isTest():
		return s.assume(t.base, summary.Satisfying(t.op, t.index.n))
	case t.kind == operation && t.op == token.EQL && !met.Has(0):
		// Equal values share what is known of either: err == io.EOF.
		s.assume(t.base, s.rangeOf(t.index))
		s.assume(t.index, s.rangeOf(t.base))
	case t.kind == hasType && !met.Has(0), t.kind == length && !met.Has(0):
		s.assume(t.base, summary.NonZero())
	case t.kind == length && met.IsZero() && t.base.isString():
		s.assume(t.base, isFalse)
	}
	s.setFact(t, met)
	if t.call != nil {
		s.correlate(t.call)
	}
	return true
}

// overrule records that t is in a range, in place of what is known of the value that it tests.
func (s *state) overrule(t *term, in summary.Range) {
	tested := t.tested()
	s.facts = slices.DeleteFunc(s.facts, func(f fact) bool { return f.of == tested })
	s.assume(t, in)
}

// An outcomes lists the combinations that the results of one call can take.
type outcomes struct {
	results []*term
	guards  []summary.Guard
}

// correlate narrows the results of a call to the combinations that are still possible.
func (s *state) correlate(call *outcomes) {
	var joined summary.Guard
	possible := false
	for _, guard := range call.guards {
		switch {
		case slices.ContainsFunc(guard, func(c summary.Cond) bool { return !s.admits(call.results[c.Index], c.Range) }):
		case possible:
			joined = joined.Join(guard)
		default:
			joined, possible = guard, true
		}
	}
	for _, c := range joined {
		s.assume(call.results[c.Index], c.Range)
	}
}

func (s *state) setFact(t *term, in summary.Range) {
	for i := range s.facts {
		if s.facts[i].of == t {
			s.facts[i].in = in
			return
		}
	}
	s.facts = append(s.facts, fact{t, in})
}

func (r *run) lengthOf(t *term) *term {
	switch {
	case t.size != nil:
		return t.size
	case t.isZero():
		return t
	}
	return t.derive(length, nil, nil, 0)
}
