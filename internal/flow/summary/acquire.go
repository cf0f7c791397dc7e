package summary

import (
	"slices"

	"github.com/pairlint/pairlint/rules"
)

// An Acquire is an obligation that a function passes to its caller.
type Acquire struct {
	Pair string
	// On, if not nil, is the existing value that is locked, retained or marked.
	On    *Place
	Cases []Yield
	// Maybe says that the result can also be a handle that is only borrowed.
	Maybe bool
	// Presumed says that it starts at a call that cannot be resolved, and only a name, or what it may call, says that it is one.
	Presumed bool
	// Release names the call that releases it, if that is not the pair's own.
	Release string
	Effect  rules.Effect // of Release
	// Wrapper is the full name of a Go function that takes the result and releases it, or "".
	Wrapper string
	// Origin names the function that the rules list as the acquire.
	Origin string
	// Parents and Needs list parameters, as those of a [rules.Op] do.
	Parents, Needs []int
}

// String prints the pair and On, and then each yield on an indented line.
func (a Acquire) String() string {
	text := "acquires " + a.Pair
	if a.On != nil {
		text += " on " + a.On.String()
	}
	for _, y := range a.Cases {
		text += "\n\t" + y.String()
	}
	return text
}

// A Yield is one way in which a function returns with an obligation.
type Yield struct {
	Guard   Guard
	Holders []Place
}

// String prints a yield as in "if result1 is 0: in result0".
func (y Yield) String() string {
	if len(y.Holders) == 0 {
		return y.Guard.String()
	}
	return y.Guard.String() + ": in " + joined(y.Holders, ", ")
}

// IsInResult reports whether the handle is a new one that is in, or is, a result.
func (a *Acquire) IsInResult(i int) bool {
	return a.On == nil && slices.ContainsFunc(a.Cases[0].Holders, func(h Place) bool { return h.Root == Result && h.Index == i })
}
