package owner

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Reach has the private fields and globals of a package under which an importer can have a handle: those where an exported
// function leaves an obligation or keeps what it is given, and those that one gives out. No importer can ask about any other.
//
//	func NewWriter(w io.Writer) *Writer { return &Writer{out: w, step: deflate} }
//
// Here out is in reach, and step is not. So that Write calls step is left out of its summary, and of all its callers'.
type Reach struct {
	owners  *Owners
	fields  map[*types.Var]bool
	globals map[string]bool
}

// ReachOf returns the reach of importers who can call the functions with these summaries.
func (o *Owners) ReachOf(summaries []*summary.Function) *Reach {
	r := &Reach{o, map[*types.Var]bool{}, map[string]bool{}}
	var pending []summary.Subject
	for _, sum := range summaries {
		pending = append(pending, sum.Subjects...)
		for _, v := range sum.Results {
			r.add(v.Same)
		}
		for _, a := range sum.Acquires {
			r.add(a.On)
			for _, y := range a.Cases {
				r.addAll(y.Holders)
			}
		}
	}
	for before := -1; len(pending) != before; {
		before = len(pending)
		pending = slices.DeleteFunc(pending, func(s summary.Subject) bool {
			isMet := r.Concerns(s)
			if isMet {
				r.addAll(summary.Unite(s.Cases).Holders)
			}
			return isMet
		})
	}
	return r
}

func (r *Reach) addAll(places []summary.Place) {
	for i := range places {
		r.add(&places[i])
	}
}

func (r *Reach) add(place *summary.Place) {
	if place == nil {
		return
	}
	r.globals[place.Global] = true
	for _, step := range place.Path {
		r.fields[step.Var()] = true
	}
}

// Concerns reports whether it can matter to an importer what becomes of a subject. The release of a resource
// does wherever it is in an argument, since it shows that the argument is ended.
func (r *Reach) Concerns(s summary.Subject) bool {
	own, key := r.owners.IR.SSA.Pkg, s.Release
	if name, isOwn := strings.CutPrefix(s.Place.Global, own.Path()+"."); isOwn && token.IsIdentifier(name) {
		if !token.IsExported(name) && !r.globals[s.Place.Global] {
			return false
		}
	}
	if r.owners.Model.IsRealRelease(key) && key != summary.Call && !r.owners.Model.IsLockKey(key) {
		return true
	}
	return !slices.ContainsFunc(s.Place.Path, func(step summary.Step) bool {
		v := step.Var()
		return v != nil && v.Pkg() == own && !v.Exported() && !v.Embedded() && !r.fields[v]
	})
}
