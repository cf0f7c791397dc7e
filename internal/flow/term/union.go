package term

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
)

// MaxParts bounds the members of a union.
const MaxParts = 8

func OneOf(candidates []*Term) *Term {
	var parts []*Term
	for _, c := range candidates {
		if c.Kind == Union {
			parts = append(parts, c.Parts...)
		} else {
			parts = append(parts, c)
		}
	}
	var seen []uint64
	parts = slices.DeleteFunc(parts, func(t *Term) bool {
		look := t.Shape
		for _, e := range t.Entries {
			look += hash.Mix(hash.String(e.Step.Name), e.Value.Shape)
		}
		repeats := slices.Contains(seen, look)
		seen = append(seen, look)
		return repeats || t.Kind == Constant || t.Kind == Operation || t.Kind == Length ||
			t.Kind == Symbol && !t.Local && t.Place == nil || !ir.CanHold(t.Type, t.Depth == 0)
	})
	switch len(parts) {
	case 0:
		return NewSymbol(10)
	case 1:
		if len(candidates) == 1 && candidates[0].Kind != Union {
			return parts[0]
		}
	}
	return &Term{Kind: Union, Parts: parts[:min(len(parts), MaxParts)], Shape: parts[0].Shape}
}

// Each returns the union of f over the parts of the union t.
func (t *Term) Each(f func(*Term) *Term) *Term {
	parts := make([]*Term, len(t.Parts))
	for i, part := range t.Parts {
		parts[i] = f(part)
	}
	return OneOf(parts)
}
