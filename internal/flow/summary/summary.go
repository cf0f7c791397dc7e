package summary

import (
	"fmt"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/assumption"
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
	// Locks are the exclusive ones that it takes whatever its caller asks for.
	Locks []Place
	// NeedsReceiver says that it is named like a release, and panics if its receiver is nil.
	NeedsReceiver bool
	// IsImplemented says that it is the method of an interface whose own package has a working one.
	IsImplemented bool
	// Recovers says that it calls recover, and so stops a panic when deferred.
	Recovers bool
	// Pure says that it has no effect, and that its one result depends only on
	// its arguments and on the fields and globals that Reads names.
	Pure  bool
	Reads []string
	// Uses has a bit for each parameter that must be live.
	Uses uint64
	// Spares has a bit for each parameter under which it changes nothing. An importer takes it to change all others.
	Spares uint64
	// Sets lists the exported variables that it can assign, as [Writes.Globals] does.
	Sets []string
	// Assumed has the guesses that the exits rest on.
	Assumed assumption.Set
}

// A Value says what every non-nil value of a result has in common.
type Value struct {
	Fresh bool   // it points to an object that nothing else refers to
	Kept  bool   // it can point to a new object that the callee has also put elsewhere, as in a table
	Same  *Place // it is always this
	Type  string // the dynamic type of an interface value
}

// AFact marks Function as an analysis fact.
func (*Function) AFact() {}

// IsZero reports whether f says no more than the zero value.
func (f *Function) IsZero() bool {
	listsNothing := len(f.Exits)+len(f.Results)+len(f.Subjects)+len(f.Acquires)+len(f.Locks)+len(f.Sets) == 0
	hasTrait := f.Recovers || f.IsImplemented || f.NeedsReceiver || f.Pure || f.Uses|f.Spares != 0
	return listsNothing && !hasTrait && f.Assumed == 0
}

// Equal reports whether f and o print alike, which is when a cycle of calls counts as settled.
// See [Function.String] for what that leaves out.
func (f *Function) Equal(o *Function) bool { return f.String() == o.String() }

// SameEffects reports whether f and o release, keep and lend the same inputs, on whichever ways out.
// They may differ under a field or element that is unseen, where callers count on nothing.
func (f *Function) SameEffects(o *Function) bool {
	covers := func(a, b *Function) bool {
		return !slices.ContainsFunc(b.Subjects, func(s Subject) bool {
			return !slices.ContainsFunc(a.Subjects, func(t Subject) bool { return s.Release == t.Release && s.Place.Equal(t.Place) || t.hides(s.Place) })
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

// String prints a line for each exit, result, subject and acquire, and one for the traits if there are any.
//
// It leaves out Locks, IsImplemented, NeedsReceiver, Spares, Sets and Assumed, a subject's Borrowed, all of a panic that is not in its [Panic.Class],
// and all of an acquire but its pair, On and yields.
func (f *Function) String() string {
	var lines []string
	for _, e := range f.Exits {
		lines = append(lines, e.String())
	}
	for i, v := range f.Results {
		line := words{"result" + strconv.Itoa(i)}
		line.addIf(v.Fresh, "fresh")
		line.addIf(v.Kept, "kept")
		if v.Same != nil {
			line = append(line, "is "+v.Same.String())
		}
		line.addIf(v.Type != "", "of type "+v.Type)
		lines = append(lines, line.String())
	}
	for _, s := range f.Subjects {
		lines = append(lines, s.String())
	}
	for _, a := range f.Acquires {
		lines = append(lines, a.String())
	}
	var traits words
	traits.addIf(f.Recovers, "recovers")
	traits.addIf(f.Uses != 0, fmt.Sprintf("uses %#b", f.Uses))
	traits.addIf(f.Pure, "pure")
	traits.addIf(len(f.Reads) > 0, fmt.Sprintf("reads %q", f.Reads))
	if len(traits) > 0 {
		lines = append(lines, traits.String())
	}
	return strings.Join(lines, "\n")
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

// String names the rules, for drivers that print facts.
func (p *Package) String() string { return "rules " + p.Rules }
