package rules

import (
	"go/types"
	"slices"
)

// A matchKey identifies a [Callee] that has few enough outer types.
type matchKey struct {
	c     string
	fn    *types.Func
	sig   *types.Signature
	outer [3]types.Type
}

// Lookup returns what the rules say of a call. The caller must not change the result.
func (s *Set) Lookup(c Callee) Match {
	key := matchKey{c: c.C, fn: c.Func, sig: c.Sig}
	if copy(key.outer[:], c.Outer) < len(c.Outer) {
		return s.match(c)
	}
	m, ok := s.matches[key]
	if !ok {
		m = s.match(c)
		s.matches[key] = m
	}
	return m
}

func (s *Set) match(c Callee) Match {
	var m Match
	if c.C == "" && c.Func == nil {
		return m
	}
	hits := s.hits(c)
	if len(hits) == 0 {
		return m
	}
	sig := c.signature()
	var taken []rankedOp
	for _, h := range hits {
		if op, ok := s.opFor(h, sig); ok && !slices.ContainsFunc(taken, op.yieldsTo) {
			if op.Role == Release && op.Effect == 0 {
				op.Effect = statedEffect(hits) // a pattern in the pair does not tell which functions it stands for
			}
			taken = append(taken, op)
			m.Ops = append(m.Ops, op.Op)
		}
	}
	// A call such as realloc gives up the old handle before it yields the new.
	slices.SortStableFunc(m.Ops, func(a, b Op) int { return order(a) - order(b) })

	var f Func
	for _, h := range slices.Backward(hits) {
		if h.fn != nil && !h.fn.pairsOnly && h.fn.apply(&f, sig) == nil {
			m.Func = &f
		}
	}
	return m
}

func order(op Op) int {
	if op.Role == Release {
		return 0
	}
	return 1
}

// signature returns Sig, with the receiver that the type of a method value or interface call lacks.
func (c Callee) signature() *types.Signature {
	switch {
	case c.Func == nil && c.Sig == nil:
		return types.NewSignatureType(nil, nil, nil, nil, nil, false)
	case c.Sig == nil:
		return c.Func.Signature()
	case c.C != "" || c.Sig.Recv() != nil || c.Func.Signature().Recv() == nil:
		return c.Sig
	}
	return types.NewSignatureType(c.Func.Signature().Recv(), nil, nil, c.Sig.Params(), c.Sig.Results(), c.Sig.Variadic())
}

type rankedOp struct {
	Op
	from hit
}

// yieldsTo reports whether op is void beside an earlier one, which ranks no lower.
func (op rankedOp) yieldsTo(earlier rankedOp) bool {
	sameValue := op.Value.equal(earlier.Value)
	outranked := earlier.from.rank() < op.from.rank()
	switch {
	case op.Role == Release && earlier.Role == Release && op.Pair != earlier.Pair:
		return false // one function, such as free, may release many pairs
	case op.Role == earlier.Role && op.Pair == earlier.Pair:
		return sameValue || outranked
	case op.Pair.Owed == OnFailure || earlier.Pair.Owed == OnFailure:
		return false // a temporary file is to be closed, and to be removed too
	case op.from.name.isPattern() && outranked:
		return true
	}
	// One value is yielded once. The earlier rule decides between two patterns.
	return sameValue && (outranked || op.Role != Release && earlier.Role != Release)
}

// opFor returns the operation that h stands for in a call of sig.
func (s *Set) opFor(h hit, sig *types.Signature) (rankedOp, bool) {
	if h.op == nil {
		return rankedOp{}, false
	}
	for _, x := range h.xs {
		p := s.pairOf(h.entry, x)
		if p == nil {
			continue
		}
		op, handle, err := h.op.fit(p.Kind, sig)
		if err != nil || h.name.isPattern() && op.Role != Release && !s.releasable(p, handle) {
			continue
		}
		op.Pair = p
		if op.Role == Release {
			op.Effect = p.EffectOf(h.name.bind(x).String())
		}
		return rankedOp{op, h}, true
	}
	return rankedOp{}, false
}

// releasable reports whether a value of type t may be a handle of p. It keeps a
// pattern such as New* from matching the constructors of other things.
func (s *Set) releasable(p *Pair, t types.Type) bool {
	if t == nil {
		return true
	}
	if _, isFunc := t.Underlying().(*types.Signature); p.ByCall && isFunc {
		return true
	}
	return slices.ContainsFunc(s.members[p], func(m member) bool {
		if m.op.role != Release {
			return false
		}
		if !m.releasesReceiver() || isPattern(m.bound.fn) {
			return s.accepts(m, t)
		}
		var pkg *types.Package
		if visible := s.visible[m.bound.scope()]; visible != nil {
			pkg = visible[0]
		}
		method := methodOf(t, pkg, m.bound.fn)
		if method == nil {
			return false
		}
		return m.bound.match(methodName(t, method.Name())) != nil || m.bound.match(funcName(method)) != nil ||
			!m.name.hasVariable() && s.implements(t, m.bound)
	})
}

// implements reports whether n is a method of an interface that t implements.
func (s *Set) implements(t types.Type, n name) bool {
	return slices.ContainsFunc(s.receivers(n), func(recv types.Type) bool {
		iface, ok := asInterface(recv)
		return ok && iface.implementedBy(t)
	})
}

// accepts reports whether the release m may be given a value of type t. It
// says yes unless m is a Go function in sight whose parameter has another type.
func (s *Set) accepts(m member, t types.Type) bool {
	known := false
	for _, pkg := range s.visible[m.bound.scope()] {
		for _, fn := range functionsNamed(pkg, m.bound) {
			known = true
			_, want, err := m.op.fit(Resource, fn.Signature())
			generic := fn.Signature().TypeParams().Len()+fn.Signature().RecvTypeParams().Len() > 0
			if err == nil && (want == nil || generic || types.AssignableTo(t, want) || types.AssignableTo(types.NewPointer(t), want)) {
				return true
			}
		}
	}
	return !known
}
