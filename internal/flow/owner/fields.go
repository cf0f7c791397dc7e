package owner

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// A FieldUse is one thing that the package does with something under a field. If
// nothing else is set, it hands the value on.
type FieldUse struct {
	rest     []summary.Step // from the field to the value
	Release  summary.Release
	Asserted bool
	Cleared  bool // the field is set to nil
}

// A FieldIndex records what the package does with the values in its unexported fields.
type FieldIndex struct {
	pkg  *types.Package
	uses map[*types.Var][]FieldUse
	path []summary.Step // scratch
}

func (x *FieldIndex) Owns(step summary.Step) bool {
	v := step.Var()
	return v != nil && v.Pkg() == x.pkg && !v.Exported()
}

func (x *FieldIndex) Note(t *term.Term, f FieldUse) {
	if t = t.Unbox(); t.Depth == 0 || t.Depth > summary.MaxHandleDepth {
		return
	}
	x.path = t.AppendSteps(x.path[:0])
	path := x.path
	for i, step := range path {
		if v := step.Var(); !x.Owns(step) && (!f.Asserted || v == nil || v.Pkg() != x.pkg) {
			continue
		}
		f.rest = path[i+1:]
		if !slices.ContainsFunc(x.uses[step.Var()], f.equal) {
			f.rest = slices.Clone(f.rest)
			x.uses[step.Var()] = append(x.uses[step.Var()], f)
		}
	}
}

func (f FieldUse) equal(o FieldUse) bool {
	_, same := summary.ComparePaths(f.rest, o.rest)
	return same && f.Release == o.Release && f.Asserted == o.Asserted && f.Cleared == o.Cleared
}

// Distrust takes every field that fn touches to be handed on.
func (x *FieldIndex) Distrust(fn *ssa.Function) {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if address, ok := instr.(*ssa.FieldAddr); ok {
				v := ir.StructField(address.X.Type(), address.Field).Origin()
				x.uses[v] = append(x.uses[v], FieldUse{})
			}
		}
	}
}

// A Ownership says what can become of a handle that is stored at some path.
type Ownership uint8

const (
	NeverReleased Ownership = iota // nothing releases it or gives it out
	PassedOn                       // it may be given out, and nothing here releases it
	Releasable                     // its holder can release it
)

// OwnershipOf judges a path to a handle of pair, or of any pair if that is nil.
// It returns the index of the step that strands the handle, if one does.
func (o *Owners) OwnershipOf(path []summary.Step, pair *rules.Pair) (Ownership, int) {
	best, released := Releasable, false
	for i, step := range path {
		switch {
		case step.Sealed && !released:
			return NeverReleased, i
		case step.Kind == summary.Wrap && len(step.Methods) == 0:
			best = PassedOn
		case o.Fields.Owns(step) && !step.Embedded: // a promoted method selects it unseen
			own := o.fieldOwnership(step.Var(), path[i+1:], pair)
			if own == NeverReleased && step.Preset && (summary.Place{Path: path[i+1:]}).Has(summary.Field) {
				own = PassedOn // whoever else has the object can release it
			} else if own == NeverReleased {
				return NeverReleased, i
			}
			best = min(best, own)
			released = released || own == Releasable && o.isReleasedWhole(step.Var(), path[i+1:])
		}
	}
	return best, -1
}

func (o *Owners) fieldOwnership(v *types.Var, rest []summary.Step, pair *rules.Pair) Ownership {
	o.usersOf(v) // summarizing them records the fates
	best, cleared := NeverReleased, false
	for _, f := range o.Fields.uses[v] {
		prefix, whole := summary.ComparePaths(f.rest, rest)
		if whole && len(f.rest) > len(rest) {
			prefix, whole = false, false // what the handle points to
		}
		deeper, _ := summary.ComparePaths(rest, f.rest)
		switch {
		case f.Cleared:
			cleared = cleared || whole
		case !prefix:
			// The value may itself be a holder, or embed what has the release.
			if deeper && (pair == nil && (f.Release.IsZero() || o.Model.IsRealRelease(f.Release) || isElementOf(f.rest, rest)) || pair != nil && isEmbedding(f.rest) && o.Model.IsReleaseOf(pair, f.Release)) {
				best = max(best, PassedOn)
			}
		case f.Release.IsZero():
			best = max(best, PassedOn)
		case o.releasesAlong(f.Release, rest, pair, whole):
			return Releasable
		case !whole && o.Model.IsRealRelease(f.Release) || pair == nil:
			best = max(best, PassedOn)
		}
	}
	// C code can read the fields of its structs. Only a package that clears one
	// shows that it ends the value's life itself.
	if best == NeverReleased && !cleared && o.IR.IsCField(v) {
		return PassedOn
	}
	return best
}

// isReleasedWhole reports whether the package releases the very value at a path under a field.
func (o *Owners) isReleasedWhole(v *types.Var, rest []summary.Step) bool {
	return slices.ContainsFunc(o.Fields.uses[v], func(f FieldUse) bool {
		_, whole := summary.ComparePaths(f.rest, rest)
		return whole && o.Model.IsRealRelease(f.Release)
	})
}

// isElementOf reports whether path, which starts with container, goes on through no field.
func isElementOf(path, container []summary.Step) bool {
	return len(path) > len(container) && !summary.Place{Path: path[len(container):]}.Has(summary.Field)
}

func isEmbedding(path []summary.Step) bool {
	return slices.ContainsFunc(path, func(s summary.Step) bool { return s.Embedded })
}

// releasesAlong reports whether the release key, applied on the way to the end of path, releases what is there.
func (o *Owners) releasesAlong(key summary.Release, path []summary.Step, pair *rules.Pair, whole bool) bool {
	if slices.ContainsFunc(path, func(s summary.Step) bool { return slices.Contains(s.Methods, key) }) {
		return true
	}
	return whole && (pair == nil && o.Model.IsRealRelease(key) || pair != nil && o.Model.IsReleaseOf(pair, key))
}

// Sealed returns a holder of a subject as importers must see it, who do not know what this package does with its fields.
func (o *Owners) Sealed(subject summary.Subject, holder summary.Place) summary.Place {
	outlook, i := o.OwnershipOf(holder.Path, nil)
	if outlook != NeverReleased && subject.Borrowed && holder.Root == summary.Result && !slices.ContainsFunc(holder.Path, o.mayRecoverRelease) {
		// Whoever gets it back from there has an interface that cannot release it.
		outlook, i = NeverReleased, slices.IndexFunc(holder.Path, func(s summary.Step) bool { return s.Kind == summary.Field })
	}
	if outlook == NeverReleased && i >= 0 {
		holder.Path = slices.Clone(holder.Path)
		for j := range holder.Path[:i+1] {
			if j == i || holder.Path[j].Kind == summary.Wrap {
				holder.Path[j].Sealed = true
			}
		}
	}
	return holder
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

// usersOf returns the units that can do something with a field of the package:
// those that select it, and the callers of those that give out its value. For
// anything else, such as a global, it returns them all.
func (o *Owners) usersOf(field *types.Var) []*ssa.Function {
	if field == nil || field.Pkg() != o.IR.SSA.Pkg {
		return slices.DeleteFunc(slices.Clone(o.IR.Units), func(fn *ssa.Function) bool { return fn.Synthetic != "" })
	}
	users := o.users[field]
	if users != nil {
		return users
	}
	seen := map[*ssa.Function]bool{}
	add := func(fn *ssa.Function) {
		if !seen[fn] && fn.Synthetic == "" {
			seen[fn], users = true, append(users, fn)
		}
	}
	for _, fn := range o.IR.Selectors[field] {
		add(fn)
	}
	for i := 0; i < len(users); i++ {
		if o.Model.Summaries.Local(users[i]).Summary.GivesOut(field) {
			for _, at := range o.IR.Callers[users[i]] {
				add(o.IR.UnitOf(at.Parent()))
			}
		}
	}
	o.users[field] = users
	return users
}
