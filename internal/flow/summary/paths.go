package summary

import (
	"slices"
)

var False = Exactly(0)

var True = Exactly(1)

// ComparePaths reports whether the fields and elements of a are a prefix of b's, and whether they are all of them.
func ComparePaths(a, b []Step) (prefix, whole bool) {
	selects := func(s Step) bool { return s.Kind == Field || s.Kind == Element }
	for _, step := range a {
		if !selects(step) {
			continue
		}
		i := slices.IndexFunc(b, selects)
		if i < 0 || b[i].Kind != step.Kind || b[i].Name != step.Name {
			return false, false
		}
		b = b[i+1:]
	}
	return true, !slices.ContainsFunc(b, selects)
}

func PlaceName(place Place) string {
	for _, step := range slices.Backward(place.Path) {
		if step.Kind == Field {
			return step.Name
		}
	}
	return place.Global
}

// Unite returns an effect that may be any of the cases'.
func Unite(cases []Case) Effect {
	e := cases[0].Effect
	for _, c := range cases[1:] {
		e = e.Unite(c.Effect)
	}
	return e
}
