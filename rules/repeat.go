package rules

import "slices"

// RepeatsFrom reports whether a handle from the acquire of that full name may be
// released again. That can hold where p.Repeat, which speaks for every acquire, does not.
func (p *Pair) RepeatsFrom(acquire string) bool {
	if p.Repeat || p.unrepeatable == nil {
		return p.Repeat
	}
	f, _ := splitName(acquire)
	return !slices.ContainsFunc(p.unrepeatable, func(n name) bool { return n.match(f) != nil })
}

// limitRepeat takes Repeat from p if a func rule denies it of one of its functions.
// One table can so stand for many types, of which only some forget what they have freed.
func (s *Set) limitRepeat(p *Pair, members []member) {
	if !p.Repeat {
		return
	}
	for _, m := range members {
		if !deniesRepeat(s.named(m.bound)) {
			continue
		}
		p.Repeat = false
		if m.op.role == Release {
			p.unrepeatable = nil
			return
		}
		p.unrepeatable = append(p.unrepeatable, m.bound)
	}
}

// deniesRepeat reports whether the first func rule among hits that states repeat denies it.
func deniesRepeat(hits []hit) bool {
	for _, h := range hits {
		if h.fn != nil && h.fn.repeat != nil {
			return !*h.fn.repeat
		}
	}
	return false
}
