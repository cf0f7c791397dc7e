// Package retainloop: one loop both validates and retains, so a later panic strands earlier retains.
package retainloop

import "sync/atomic"

type Segment struct {
	refs atomic.Int64
	Unit string
}

func NewSegment(unit string) *Segment {
	v := &Segment{Unit: unit}
	v.refs.Store(1)
	return v
}

func (v *Segment) Retain() { v.refs.Add(1) }

func (v *Segment) Release() { v.refs.Add(-1) }

type Track struct{ parts []*Segment }

func (t *Track) Close() {
	for _, s := range t.parts {
		s.Release()
	}
	t.parts = nil
}

func Join(unit string, parts []*Segment) *Track {
	t := &Track{parts: make([]*Segment, 0, len(parts))}
	for _, s := range parts {
		if s == nil {
			continue
		}
		if s.Unit != unit {
			panic("mixed units: " + s.Unit)
		}
		s.Retain() // want panic-leak
		t.parts = append(t.parts, s)
	}
	return t
}

func Assemble(unit string, parts []*Segment) *Track {
	for _, s := range parts {
		if s != nil && s.Unit != unit {
			panic("mixed units: " + s.Unit)
		}
	}
	t := &Track{parts: make([]*Segment, 0, len(parts))}
	for _, s := range parts {
		if s == nil {
			continue
		}
		s.Retain()
		t.parts = append(t.parts, s)
	}
	return t
}
