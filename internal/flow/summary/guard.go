package summary

import (
	"slices"
	"strconv"
)

// A Cond says what a parameter or a field of it, a result or the recovered value can be.
type Cond struct {
	Root  Root
	Index int
	Field string // if not empty, it is about this field of the struct that the value is or points to
	Len   bool   // it is about the value's length
	Range Range
}

func (c Cond) sameValue(o Cond) bool {
	sameStart := c.Root == o.Root && c.Index == o.Index
	return sameStart && c.Field == o.Field && c.Len == o.Len
}

// String prints a condition as in "result1 is 0" or "len(arg0.buf) is 1..".
func (c Cond) String() string {
	value := rootNames[c.Root] + strconv.Itoa(c.Index)
	if c.Field != "" {
		value += "." + c.Field
	}
	if c.Len {
		value = "len(" + value + ")"
	}
	return value + " is " + c.Range.String()
}

// A Guard holds when all its conditions do. Each is about a different value.
type Guard []Cond

// Of returns what g says of one value.
func (g Guard) Of(root Root, index int) Range { return g.about(Cond{Root: root, Index: index}) }

func (g Guard) about(value Cond) Range {
	for _, c := range g {
		if c.sameValue(value) {
			return c.Range
		}
	}
	return Any()
}

// Overlaps reports whether g and o can hold together.
func (g Guard) Overlaps(o Guard) bool {
	return !slices.ContainsFunc(g, func(c Cond) bool { return c.Range.Meet(o.about(c)).IsEmpty() })
}

// Join returns a guard that holds whenever g or o does.
func (g Guard) Join(o Guard) Guard {
	var j Guard
	for _, c := range g {
		if c.Range = c.Range.Join(o.about(c)); !c.Range.IsAny() {
			j = append(j, c)
		}
	}
	return j
}

// Merge returns one guard that holds exactly when g or o does, if there is one.
func (g Guard) Merge(o Guard) (Guard, bool) {
	switch {
	case g.implies(o):
		return o, true
	case o.implies(g):
		return g, true
	}
	differ := 0
	for _, c := range g {
		other := o.about(c)
		if c.Range.Equal(other) {
			continue
		}
		differ++
		if apart(c.Range, other) || apart(other, c.Range) {
			return nil, false
		}
	}
	if differ != 1 || slices.ContainsFunc(o, func(c Cond) bool { return g.about(c).IsAny() }) {
		return nil, false
	}
	return g.Join(o), true
}

// apart reports whether a lies below b with a gap that Join would fill.
func apart(a, b Range) bool {
	if a.Hi >= b.Lo {
		return false
	}
	touch := a.Hi+1 == b.Lo
	onlyZeroBetween := a.Hi == -1 && b.Lo == 1 // Join keeps it out
	return !touch && !onlyZeroBetween
}

// implies reports whether o holds whenever g does.
func (g Guard) implies(o Guard) bool {
	return !slices.ContainsFunc(o, func(c Cond) bool {
		own := g.about(c)
		return !own.Meet(c.Range).Equal(own)
	})
}

// OnInputs reports whether g depends on anything but results.
func (g Guard) OnInputs() bool {
	return slices.ContainsFunc(g, func(c Cond) bool { return c.Root != Result })
}

// String prints the conditions in their order, or "always" if there is none.
func (g Guard) String() string {
	if len(g) == 0 {
		return "always"
	}
	return "if " + joined(g, " and ")
}
