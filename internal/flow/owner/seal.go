package owner

import (
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// Sealed returns a holder of a subject as importers must see it, who do not know what this package
// does with its fields. The step past which nothing is released is sealed, in a copy of the path.
func (o *Owners) Sealed(subject summary.Subject, holder summary.Place) summary.Place {
	ownership, i := o.OwnershipOf(holder.Path, nil)
	if ownership != NeverReleased && o.staysBorrowed(subject, holder) {
		ownership, i = NeverReleased, slices.IndexFunc(holder.Path, isField)
	}
	if ownership == NeverReleased && i >= 0 {
		holder.Path = slices.Clone(holder.Path)
		for j := range holder.Path[:i+1] {
			if j == i || holder.Path[j].Kind == summary.Wrap {
				holder.Path[j].Sealed = true
			}
		}
	}
	return holder
}

// staysBorrowed reports whether whoever gets a subject back out of a result has an interface that cannot release it:
//
//	func NewReader(r io.Reader) *Reader { return &Reader{Source: r} }
func (o *Owners) staysBorrowed(subject summary.Subject, holder summary.Place) bool {
	return subject.Borrowed && holder.Root == summary.Result && !slices.ContainsFunc(holder.Path, o.mayRecoverRelease)
}

// mayRecoverRelease reports whether a step has a method that releases what is
// under it, or is a field whose value the package converts to a type with a release.
func (o *Owners) mayRecoverRelease(step summary.Step) bool {
	if v := step.Var(); v != nil && v.Pkg() == o.IR.SSA.Pkg {
		o.usersOf(v)
		return slices.ContainsFunc(o.Fields.uses[v], func(f FieldUse) bool { return f.Asserted })
	}
	return len(step.Methods) > 0
}
