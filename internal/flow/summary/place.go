package summary

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"
)

// A Root is where a [Place] starts.
type Root uint8

// The roots.
const (
	Param     Root = iota + 1 // the receiver is parameter 0
	Result                    // by its index
	Free                      // the address of a variable that a function literal captures
	Global                    // the address of a package-level variable
	Recovered                 // what recover returns in this function
)

var rootNames = [...]string{Param: "arg", Result: "result", Free: "free", Global: "global", Recovered: "recovered"}

// A StepKind says how a [Step] leads from one value to the next.
type StepKind uint8

// The kinds of step.
const (
	Deref   StepKind = iota // what a pointer, slice or map refers to
	Field                   // of a struct
	Element                 // some element or key
	Wrap                    // the inside of an interface value or closure
)

// A Step is one link of an access path.
type Step struct {
	Kind     StepKind
	Name     string // of a field
	Embedded bool
	// Sealed says that the field's package neither releases nor hands on what
	// is stored under this step.
	Sealed bool
	// Preset says that the field's pointer was there before the call, so that
	// what it points to can have other names.
	Preset bool
	// Methods lists the methods of a Wrap that release what it holds. The one
	// method of a closure is [Call].
	Methods []Release

	field *types.Var
}

// FieldStep returns the step that selects v.
func FieldStep(v *types.Var) Step {
	return Step{Kind: Field, Name: v.Name(), Embedded: v.Embedded(), field: v.Origin()}
}

// Var returns the field that s selects. It is nil for a step that was read from a fact.
func (s *Step) Var() *types.Var {
	if s == nil {
		return nil
	}
	return s.field
}

// selects reports whether s picks a part of a value, as opposed to looking through a pointer or an interface.
func (s Step) selects() bool { return s.Kind == Field || s.Kind == Element }

// A Place is an access path as a caller can follow it.
type Place struct {
	Root   Root
	Index  int    // of the parameter, result or captured variable
	Global string // the package's path, a dot and the variable's name
	Path   []Step
	// Address says that the value is the address of what Path leads to.
	Address bool
}

// Then returns p followed by steps.
func (p Place) Then(steps ...Step) Place {
	p.Path = slices.Concat(p.Path, steps)
	return p
}

// Has reports whether the path has a step of kind k.
func (p Place) Has(k StepKind) bool {
	return slices.ContainsFunc(p.Path, func(s Step) bool { return s.Kind == k })
}

// Depth counts the fields and elements on the path.
func (p Place) Depth() int {
	n := 0
	for _, s := range p.Path {
		if s.selects() {
			n++
		}
	}
	return n
}

// String prints a place as in "arg0^.conn{[.Close]}": ^ is a [Deref], [] an [Element], and braces are a [Wrap].
// It differs for places that are not equal. It also marks a sealed field with "!", which [Place.Equal] ignores.
func (p Place) String() string {
	var b strings.Builder
	b.Grow(64)
	if p.Address {
		b.WriteByte('&')
	}
	if p.Root == Global {
		b.WriteString(p.Global)
	} else {
		b.WriteString(rootNames[p.Root])
		b.WriteString(strconv.Itoa(p.Index))
	}
	for _, s := range p.Path {
		switch s.Kind {
		case Deref:
			b.WriteByte('^')
		case Field:
			b.WriteByte('.')
			b.WriteString(s.Name)
			if s.Sealed {
				b.WriteByte('!')
			}
		case Element:
			b.WriteString("[]")
		case Wrap:
			fmt.Fprintf(&b, "{%v}", s.Methods)
		}
	}
	return b.String()
}

// Equal reports whether p and o are the same place, whatever their steps note of it.
func (p Place) Equal(o Place) bool {
	sameStart := p.Root == o.Root && p.Index == o.Index && p.Global == o.Global
	return sameStart && p.Address == o.Address && slices.EqualFunc(p.Path, o.Path, func(a, b Step) bool {
		return a.Kind == b.Kind && a.Name == b.Name && slices.Equal(a.Methods, b.Methods)
	})
}

// ComparePaths reports whether the fields and elements of a are a prefix of b's, and whether they are all of them.
func ComparePaths(a, b []Step) (prefix, whole bool) {
	for _, step := range a {
		if !step.selects() {
			continue
		}
		i := slices.IndexFunc(b, Step.selects)
		if i < 0 || b[i].Kind != step.Kind || b[i].Name != step.Name {
			return false, false
		}
		b = b[i+1:]
	}
	return true, !slices.ContainsFunc(b, Step.selects)
}

// PlaceName returns the last field on the way to a place, or else its global, or "". Locks are matched by that name.
func PlaceName(place Place) string {
	for _, step := range slices.Backward(place.Path) {
		if step.Kind == Field {
			return step.Name
		}
	}
	return place.Global
}
