package flow

import (
	"slices"
)

// maxParts bounds the members of a union.
const maxParts = 8

func oneOf(candidates []*term) *term {
	var parts []*term
	for _, c := range candidates {
		if c.kind == union {
			parts = append(parts, c.parts...)
		} else {
			parts = append(parts, c)
		}
	}
	var seen []uint64
	parts = slices.DeleteFunc(parts, func(t *term) bool {
		look := t.shape
		for _, e := range t.entries {
			look += mix(hashString(e.step.Name), e.value.shape)
		}
		repeats := slices.Contains(seen, look)
		seen = append(seen, look)
		return repeats || t.kind == constant || t.kind == operation || t.kind == length ||
			t.kind == symbol && !t.local && t.place == nil || !canHold(t.typ, t.depth == 0)
	})
	switch len(parts) {
	case 0:
		return newSymbol(10)
	case 1:
		if len(candidates) == 1 && candidates[0].kind != union {
			return parts[0]
		}
	}
	return &term{kind: union, parts: parts[:min(len(parts), maxParts)], shape: parts[0].shape}
}

// each returns the union of f over the parts of the union t.
func (t *term) each(f func(*term) *term) *term {
	parts := make([]*term, len(t.parts))
	for i, part := range t.parts {
		parts[i] = f(part)
	}
	return oneOf(parts)
}
