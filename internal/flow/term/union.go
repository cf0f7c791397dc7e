package term

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
)

// MaxParts bounds the members of a union, since each step from one is taken from them all.
// Past it only inputs are added, of which a function has no more than its text names.
const MaxParts = 8

// OneOf returns a value that may be any of the candidates, such as an element of []*File{a, b}.
// It is for finding what happens to inputs, so it leaves out the candidates that can lead to none,
// and keeps one of those that look the same. If none is left, it returns a new symbol.
// It returns a candidate itself only if no other was given: a union of one says "perhaps".
func (tb *Table) OneOf(candidates []*Term) *Term {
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
		look := t.look()
		repeats := slices.Contains(seen, look)
		seen = append(seen, look)
		return repeats || !t.canLeadToInput()
	})
	switch len(parts) {
	case 0:
		return tb.Symbol(10)
	case 1:
		if len(candidates) == 1 && candidates[0].Kind != Union {
			return parts[0]
		}
	}
	if len(parts) > MaxParts {
		inputs := slices.DeleteFunc(slices.Clone(parts[MaxParts:]), func(t *Term) bool { return !t.Rooted() })
		parts = append(parts[:MaxParts], inputs...)
	}
	return tb.New(Term{Kind: Union, Parts: parts, Shape: parts[0].Shape})
}

// look hashes the shapes of t and of its entries.
func (t *Term) look() uint64 {
	look := t.Shape
	for _, e := range t.Entries {
		look += hash.Mix(hash.String(e.Step.Name), e.Value.Shape)
	}
	return look
}

// canLeadToInput reports whether t can be, or hold, a handle that a caller knows.
func (t *Term) canLeadToInput() bool {
	switch t.Kind {
	case Constant, Operation, Length:
		return false
	case Symbol:
		if !t.Local && t.Place == nil {
			return false // it came from out of sight
		}
	}
	return ir.CanHold(t.Type, t.Depth == 0)
}

// Each returns the union of f over the parts of the union t.
func (t *Term) Each(f func(*Term) *Term) *Term {
	parts := make([]*Term, len(t.Parts))
	for i, part := range t.Parts {
		parts[i] = f(part)
	}
	return t.table.OneOf(parts)
}
