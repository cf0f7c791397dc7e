package summary

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
)

// A Root is where a [Place] starts.
type Root uint8

// The roots.
const (
	Param     Root = iota + 1 // the receiver is parameter 0
	Result                    //
	Free                      // the address of a variable that a function literal captures
	Global                    // the address of a package-level variable
	Recovered                 // what recover returns in this function
)

// A StepKind says how a [Step] leads from one value to the next.
type StepKind uint8

// The kinds of step.
const (
	Deref   StepKind = iota // what a pointer, slice or map refers to
	Field                   //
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

// A Place is an access path as a caller can follow it.
type Place struct {
	Root   Root
	Index  int
	Global string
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
		if s.Kind == Field || s.Kind == Element {
			n++
		}
	}
	return n
}

// String is the same for equal places and differs for all others.
func (p Place) String() string {
	var b strings.Builder
	if p.Address {
		b.WriteByte('&')
	}
	if p.Root == Global {
		b.WriteString(p.Global)
	} else {
		fmt.Fprint(&b, [...]string{Param: "arg", Result: "result", Free: "free", Recovered: "recovered"}[p.Root], p.Index)
	}
	for _, s := range p.Path {
		switch s.Kind {
		case Deref:
			b.WriteByte('^')
		case Field:
			b.WriteString("." + s.Name)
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

// Equal reports whether p and o are the same place.
func (p Place) Equal(o Place) bool {
	return p.Root == o.Root && p.Index == o.Index && p.Global == o.Global && p.Address == o.Address &&
		slices.EqualFunc(p.Path, o.Path, func(a, b Step) bool {
			return a.Kind == b.Kind && a.Name == b.Name && slices.Equal(a.Methods, b.Methods)
		})
}
