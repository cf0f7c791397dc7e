package summary

import (
	"fmt"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/assumption"
)

// A Subject is a value that the caller can reach, and what becomes of it.
type Subject struct {
	Place Place
	// Release names the release that the cases count, if there is one.
	Release Release
	// Asserts says that the value is converted to a type that has a release.
	Asserts bool
	// IsDescriptor says that the value is a number which is lent as a descriptor is. Other numbers in fields are not followed.
	IsDescriptor bool
	// Borrowed says that the value is given as an interface that has no release, such as io.Reader.
	Borrowed bool
	Cases    []Case
}

// String prints the place and the release, and then each case on an indented line. It leaves out Borrowed.
func (s Subject) String() string {
	head := words{s.Place.String()}
	head.addIf(!s.Release.IsZero(), "by "+s.Release.String())
	head.addIf(s.Asserts, "(asserted)")
	text := head.String()
	for _, c := range s.Cases {
		text += "\n\t" + c.String()
	}
	return text
}

// hides reports whether s is a field or element that is unseen, and has a place under it.
func (s Subject) hides(place Place) bool {
	if !s.Cases[0].Unseen || s.Place.Root != place.Root || s.Place.Index != place.Index || s.Place.Global != place.Global {
		return false
	}
	prefix, _ := ComparePaths(s.Place.Path, place.Path)
	return prefix && s.Place.Depth() > 0
}

// A Case is what has become of a [Subject] on one way out. If the place has an
// element in it, a release that is not vague is of all the elements.
type Case struct {
	Way   Way
	Guard Guard
	Effect
	// Drops says that the function neither releases nor keeps the value, although
	// it releases it on a way out that a caller cannot tell from this one.
	Drops bool
}

// String prints all of a case, as in "returns if arg1 is 0: delta -1".
func (c Case) String() string {
	line := words{wayNames[c.Way], c.Guard.String() + ":", c.Effect.String()}
	line.addIf(c.Drops, "drops")
	return line.String()
}

// An Effect is what a function does to a value.
type Effect struct {
	Delta   int     // retains and locks, less releases
	Vague   bool    // Delta may not have happened
	Escapes bool    // it is handed over to something out of the caller's sight
	Global  bool    // that something is a package-level variable
	Lent    bool    // it is passed to a call that cannot be resolved
	Unseen  bool    // a bound was reached before all that is done to it was seen
	Clears  bool    // its place no longer holds it
	Holders []Place // where it is kept
	// Assumed has the guesses that it rests on. Equal effects can differ in them.
	Assumed assumption.Set
}

// IsZero reports whether the value is only borrowed.
func (e Effect) IsZero() bool {
	outOfSight := e.Escapes || e.Lent || e.Unseen
	return e.Delta == 0 && len(e.Holders) == 0 && !outOfSight
}

// Equal reports whether e and o are the same effect, whatever guesses they rest on.
func (e Effect) Equal(o Effect) bool {
	sameCount := e.Delta == o.Delta && e.Vague == o.Vague
	sameEscape := e.Escapes == o.Escapes && e.Global == o.Global
	sameDoubt := e.Lent == o.Lent && e.Unseen == o.Unseen
	if !sameCount || !sameEscape || !sameDoubt {
		return false
	}
	return e.Clears == o.Clears && slices.EqualFunc(e.Holders, o.Holders, Place.Equal)
}

// String prints each field that is set, the guesses too, or "nothing".
func (e Effect) String() string {
	var line words
	line.addIf(e.Delta != 0, fmt.Sprintf("delta %+d", e.Delta))
	line.addIf(e.Vague, "vague")
	line.addIf(e.Escapes, "escapes")
	line.addIf(e.Global, "global")
	line.addIf(e.Lent, "lent")
	line.addIf(e.Unseen, "unseen")
	line.addIf(e.Clears, "clears")
	line.addIf(len(e.Holders) > 0, "kept in "+joined(e.Holders, ", "))
	line.addIf(e.Assumed != 0, "(assuming "+e.Assumed.String()+")")
	if len(line) == 0 {
		return "nothing"
	}
	return line.String()
}

// Unite returns the effect of doing either e or o: all that either does may have happened.
// Of two changes to the count it keeps the lower that is not 0, as vague. The place is cleared only if both clear it.
func (e Effect) Unite(o Effect) Effect {
	e.Assumed, e.Unseen = e.Assumed|o.Assumed, e.Unseen || o.Unseen
	e.Vague = e.Vague || o.Vague || e.Delta != o.Delta
	if e.Delta == 0 || o.Delta != 0 && o.Delta < e.Delta {
		e.Delta = o.Delta
	}
	e.Escapes, e.Global, e.Lent = e.Escapes || o.Escapes, e.Global || o.Global, e.Lent || o.Lent
	e.Clears = e.Clears && o.Clears
	for _, holder := range o.Holders {
		if !slices.ContainsFunc(e.Holders, holder.Equal) {
			e.Holders = append(slices.Clip(e.Holders), holder)
		}
	}
	return e
}

// Unite returns an effect that may be any of the cases'. There must be at least one.
func Unite(cases []Case) Effect {
	e := cases[0].Effect
	for _, c := range cases[1:] {
		e = e.Unite(c.Effect)
	}
	return e
}
