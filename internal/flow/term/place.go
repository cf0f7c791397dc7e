package term

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxInputDepth bounds the elements on the way to what [InputPlace] names, which keeps summaries
// small. Past it a summary cannot say which input a panic depends on.
const maxInputDepth = 2

// Rooted reports whether t is a parameter, captured variable or global, or a path from one.
func (t *Term) Rooted() bool {
	if t = t.Unbox(); t.Kind != Symbol && !t.IsPath() {
		return false
	}
	return t.Root != nil && t.Root.Place != nil
}

// ToPlace names t as a caller would, if it is rooted. A place has no indices.
func (t *Term) ToPlace() (summary.Place, bool) {
	if !t.Rooted() {
		return summary.Place{}, false
	}
	return t.PlaceIn(nil), true
}

// PlaceIn is [Term.ToPlace] for a term that is rooted. The path goes into room if that is large enough.
func (t *Term) PlaceIn(room []summary.Step) summary.Place {
	t = t.Unbox()
	place := *t.Root.Place
	if place.Path = room[:0]; t.IsPath() {
		place.Path, place.Address = t.AppendSteps(slices.Grow(place.Path, 2*t.Depth)), t.IsAddress()
	}
	return place
}

// InputPlace names t if it is a parameter or captured variable, or an element of one. Otherwise it returns nil.
func InputPlace(t *Term) *summary.Place {
	place, ok := t.ToPlace()
	if !ok || place.Root == summary.Global {
		return nil
	}
	if place.Has(summary.Field) || place.Depth() > maxInputDepth {
		return nil
	}
	return &place
}

// AppendSteps appends the access path from t's root to path, which must be empty and only lends its space.
// An address has the steps of the value that it points to.
func (t *Term) AppendSteps(path []summary.Step) []summary.Step {
	for t = t.Unbox(); t.IsPath(); t = t.Base.Unbox() {
		path = append(path, *t.Step)
		if t.IsAddress() && !t.Base.Unbox().IsAddress() {
			path = append(path, *DerefStep)
		}
	}
	slices.Reverse(path)
	return path
}

// LastField returns the name of the last field on t's path, or else of the global that it starts at, or "".
func (t *Term) LastField() string {
	for t = t.Unbox(); t.IsPath(); t = t.Base.Unbox() {
		if t.Kind == Field || t.Kind == FieldAddr {
			return t.Step.Name
		}
	}
	return t.LastGlobal()
}

// LastGlobal returns the full name of the global whose address t is, or "". It does not look along a path.
func (t *Term) LastGlobal() string {
	if t.Place != nil {
		return t.Place.Global
	}
	return ""
}
