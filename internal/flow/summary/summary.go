// Package summary defines what a caller needs to know of a function, in a form
// that crosses packages as an analysis fact.
package summary

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/rules"
)

// A Function is the summary of one function. The zero value describes one that
// returns, panics nowhere in sight, and borrows all that it is given.
type Function struct {
	// Exits lists the ways out. If it is empty the function simply returns.
	Exits []Exit
	// Results is empty or has one entry for each result.
	Results  []Value
	Subjects []Subject
	Acquires []Acquire
	// Recovers says that it calls recover, and so stops a panic when deferred.
	Recovers bool
	// Pure says that it has no effect, and that its one result depends only on
	// its arguments and on the fields and globals that Reads names.
	Pure  bool
	Reads []string
	// Uses has a bit for each parameter that must be live.
	Uses uint64
	// Sets lists the exported variables that it can assign, as [Writes.Globals] does.
	Sets []string
	// Assumed has the guesses that the exits rest on.
	Assumed assumption.Set
}

// AFact marks Function as an analysis fact.
func (*Function) AFact() {}

// IsZero reports whether f says no more than the zero value.
func (f *Function) IsZero() bool {
	return len(f.Exits)+len(f.Results)+len(f.Subjects)+len(f.Acquires)+len(f.Sets) == 0 && !f.Recovers && !f.Pure && f.Uses == 0 && f.Assumed == 0
}

// Equal reports whether callers would treat f and o alike. They may name other lines and calls for a panic.
func (f *Function) Equal(o *Function) bool { return f.String() == o.String() }

// SameEffects reports whether f and o release, keep and lend the same inputs, on whichever ways out.
func (f *Function) SameEffects(o *Function) bool {
	covers := func(a, b *Function) bool {
		return !slices.ContainsFunc(b.Subjects, func(s Subject) bool {
			return !slices.ContainsFunc(a.Subjects, func(t Subject) bool { return s.Release == t.Release && s.Place.Equal(t.Place) })
		})
	}
	return covers(f, o) && covers(o, f)
}

// GivesOut reports whether a caller can come by something that is under a field of the function's own package.
func (f *Function) GivesOut(field *types.Var) bool {
	under := func(p *Place) bool {
		return p != nil && slices.ContainsFunc(p.Path, func(s Step) bool { return s.field == field })
	}
	return slices.ContainsFunc(f.Results, func(v Value) bool { return under(v.Same) }) ||
		slices.ContainsFunc(f.Subjects, func(s Subject) bool {
			return under(&s.Place) && slices.ContainsFunc(s.Cases, func(c Case) bool {
				return slices.ContainsFunc(c.Holders, func(h Place) bool { return h.Root == Result })
			})
		})
}

func (f *Function) String() string {
	var b strings.Builder
	for _, e := range f.Exits {
		fmt.Fprintf(&b, "exit %d if %v fails=%t %s; ", e.Way, e.Guard, e.FailsTest, e.Panic.Class())
	}
	for i, v := range f.Results {
		fmt.Fprintf(&b, "result%d fresh=%t same=%v type=%s; ", i, v.Fresh, v.Same, v.Type)
	}
	for _, s := range f.Subjects {
		fmt.Fprintf(&b, "%v %s asserts=%t %+v; ", s.Place, s.Release, s.Asserts, s.Cases)
	}
	for _, a := range f.Acquires {
		fmt.Fprintf(&b, "acquires %s %v %+v; ", a.Pair, a.On, a.Cases)
	}
	fmt.Fprintf(&b, "recovers=%t uses=%b pure=%t %q", f.Recovers, f.Uses, f.Pure, f.Reads)
	return b.String()
}

// A Package is the fact about a package as a whole: which rules it was analysed under, above all.
type Package struct {
	Rules    string
	Standard bool // it is part of the standard library
	// ErrorVariables names its exported errors that can be nil, unlike a sentinel.
	ErrorVariables []string
}

// AFact marks Package as an analysis fact.
func (*Package) AFact() {}

func (p *Package) String() string { return "rules " + p.Rules }

// A Way is how control leaves a function.
type Way uint8

// The ways out.
const (
	Returns Way = iota
	Panics
	Goexits
	Stops // the process ends, or the function blocks for ever
)

// An Exit is one way out, and when it is taken.
type Exit struct {
	Way       Way
	Guard     Guard
	FailsTest bool
	Panic     *Panic // for Panics and Goexits
}

// A Cause is the kind of thing that starts a panic or Goexit.
type Cause uint8

// The causes.
const (
	Explicit  Cause = iota // a call of panic
	Assertion              // an unchecked type assertion
	Callback               // a function that a caller supplied
	Contract               // a function that a rule says so of
	Unknown                // a call that cannot be resolved, or is not shown to be safe
	Runtime                // an index, dereference or division
)

// A Trigger is what the conditions on the way to a panic depend on.
type Trigger uint8

// The triggers.
const (
	Unconditional Trigger = iota // nothing: the function is there to panic
	Input                        // an argument, an exported field, or the error of a call
	State                        // only what a package keeps to itself: the panic checks an invariant
)

// A Panic says where unwinding starts, as seen from some function.
type Panic struct {
	Cause Cause
	Level rules.Level // the lowest at which it counts
	Depth int         // calls between that function and the cause
	Chain []string    // the functions called on the way, outermost first
	// Trigger says what decides whether the panic happens.
	Trigger Trigger
	// Values and Lengths have a bit for each parameter on whose value, or only
	// on whose length, it depends. Both are 0 if it depends on anything else.
	Values, Lengths uint64
	At              string // "file.go:40"

	// Calls, if not nil, is a function value: the panic happens only if it can panic.
	Calls *Place
	// Asserts, if not nil, is an interface value: the panic happens only if its
	// dynamic type is not known.
	Asserts *Place
}

// Class is equal for panics that a caller treats alike.
func (p *Panic) Class() string {
	if p == nil {
		return ""
	}
	return fmt.Sprint(p.Level, p.Depth, p.Trigger, p.Values, p.Lengths, p.Calls, p.Asserts)
}

// A Value says what every non-nil value of a result has in common.
type Value struct {
	Fresh bool   // it points to an object that nothing else refers to
	Same  *Place // it is always this
	Type  string // the dynamic type of an interface value
}

// A Subject is a value that the caller can reach, and what becomes of it.
type Subject struct {
	Place Place
	// Release names the release that the cases count, if there is one.
	Release Release
	// Asserts says that the value is converted to a type that has a release.
	Asserts bool
	// Borrowed says that the value is given as an interface that has no release, such as io.Reader.
	Borrowed bool
	Cases    []Case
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
	return e.Delta == 0 && !e.Escapes && !e.Lent && !e.Unseen && len(e.Holders) == 0
}

// Equal reports whether e and o are the same effect.
func (e Effect) Equal(o Effect) bool {
	return e.Delta == o.Delta && e.Vague == o.Vague && e.Escapes == o.Escapes && e.Global == o.Global &&
		e.Lent == o.Lent && e.Unseen == o.Unseen && e.Clears == o.Clears && slices.EqualFunc(e.Holders, o.Holders, Place.Equal)
}

// Unite returns the effect of doing either e or o: all that either does may have happened.
func (e Effect) Unite(o Effect) Effect {
	e.Assumed, e.Unseen = e.Assumed|o.Assumed, e.Unseen || o.Unseen
	e.Vague = e.Vague || o.Vague || e.Delta != o.Delta
	if e.Delta == 0 || o.Delta != 0 && o.Delta < e.Delta {
		e.Delta = o.Delta
	}
	e.Escapes, e.Global, e.Lent, e.Clears = e.Escapes || o.Escapes, e.Global || o.Global, e.Lent || o.Lent, e.Clears && o.Clears
	for _, holder := range o.Holders {
		if !slices.ContainsFunc(e.Holders, holder.Equal) {
			e.Holders = append(slices.Clip(e.Holders), holder)
		}
	}
	return e
}

// An Acquire is an obligation that a function passes to its caller.
type Acquire struct {
	Pair string
	// On, if not nil, is the existing value that is locked, retained or marked.
	On    *Place
	Cases []Yield
	// Maybe says that the result can also be a handle that is only borrowed.
	Maybe bool
	// Presumed says that it starts at a call that cannot be resolved, and only a name says that it is one.
	Presumed bool
	// Release names the call that releases it, if that is not the pair's own.
	Release string
	Effect  rules.Effect // of Release
	// Wrapper is the full name of a Go function that takes the result and releases it, or "".
	Wrapper string
	// Origin names the function that the rules list as the acquire.
	Origin string
}

// A Yield is one way in which a function returns with an obligation.
type Yield struct {
	Guard   Guard
	Holders []Place
}
