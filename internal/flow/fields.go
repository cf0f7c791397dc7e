package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A fate is one thing that the package does with something under a field. If
// nothing else is set, it hands the value on.
type fate struct {
	rest     []summary.Step // from the field to the value
	release  string
	asserted bool
	cleared  bool // the field is set to nil
}

// A fieldIndex records what the package does with the values in its unexported fields.
type fieldIndex struct {
	pkg   *types.Package
	fates map[*types.Var][]fate
	path  []summary.Step // scratch
}

func (x *fieldIndex) owns(step summary.Step) bool {
	v := step.Var()
	return v != nil && v.Pkg() == x.pkg && !v.Exported()
}

func (x *fieldIndex) note(t *term, f fate) {
	if t = t.unbox(); t.depth == 0 || t.depth > 2*maxDepth {
		return
	}
	x.path = t.appendSteps(x.path[:0])
	path := x.path
	for i, step := range path {
		if v := step.Var(); !x.owns(step) && (!f.asserted || v == nil || v.Pkg() != x.pkg) {
			continue
		}
		f.rest = path[i+1:]
		if !slices.ContainsFunc(x.fates[step.Var()], f.equal) {
			f.rest = slices.Clone(f.rest)
			x.fates[step.Var()] = append(x.fates[step.Var()], f)
		}
	}
}

func (f fate) equal(o fate) bool {
	_, same := comparePaths(f.rest, o.rest)
	return same && f.release == o.release && f.asserted == o.asserted && f.cleared == o.cleared
}

// distrust takes every field that fn touches to be handed on.
func (x *fieldIndex) distrust(fn *ssa.Function) {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if address, ok := instr.(*ssa.FieldAddr); ok {
				v := structField(address.X.Type(), address.Field).Origin()
				x.fates[v] = append(x.fates[v], fate{})
			}
		}
	}
}

// A prospect says what can become of a handle that is stored at some path.
type prospect uint8

const (
	stranded   prospect = iota // nothing releases it or gives it out
	passedOn                   // it may be given out, and nothing here releases it
	releasable                 // its holder can release it
)

// prospectOf judges a path to a handle of pair, or of any pair if that is nil.
// It returns the index of the step that strands the handle, if one does.
func (p *Package) prospectOf(path []summary.Step, pair *rules.Pair) (prospect, int) {
	best, released := releasable, false
	for i, step := range path {
		switch {
		case step.Sealed && !released:
			return stranded, i
		case step.Kind == summary.Wrap && len(step.Methods) == 0:
			best = passedOn
		case p.fields.owns(step) && !step.Embedded: // a promoted method selects it unseen
			own := p.fieldProspect(step.Var(), path[i+1:], pair)
			if own == stranded && step.Preset && (summary.Place{Path: path[i+1:]}).Has(summary.Field) {
				own = passedOn // whoever else has the object can release it
			} else if own == stranded {
				return stranded, i
			}
			best = min(best, own)
			released = released || own == releasable && p.isReleasedWhole(step.Var(), path[i+1:])
		}
	}
	return best, -1
}

func (p *Package) fieldProspect(v *types.Var, rest []summary.Step, pair *rules.Pair) prospect {
	p.usersOf(v) // summarizing them records the fates
	best, cleared := stranded, false
	for _, f := range p.fields.fates[v] {
		prefix, whole := comparePaths(f.rest, rest)
		if whole && len(f.rest) > len(rest) {
			prefix, whole = false, false // what the handle points to
		}
		deeper, _ := comparePaths(rest, f.rest)
		switch {
		case f.cleared:
			cleared = cleared || whole
		case !prefix:
			// The value may itself be a holder, or embed what has the release.
			if deeper && (pair == nil && (f.release == "" || p.isRealRelease(f.release) || isElementOf(f.rest, rest)) || pair != nil && isEmbedding(f.rest) && p.isReleaseOf(pair, f.release)) {
				best = max(best, passedOn)
			}
		case f.release == "":
			best = max(best, passedOn)
		case p.releasesAlong(f.release, rest, pair, whole):
			return releasable
		case !whole && p.isRealRelease(f.release) || pair == nil:
			best = max(best, passedOn)
		}
	}
	// C code can read the fields of its structs. Only a package that clears one
	// shows that it ends the value's life itself.
	if best == stranded && !cleared && p.isCField(v) {
		return passedOn
	}
	return best
}

// isReleasedWhole reports whether the package releases the very value at a path under a field.
func (p *Package) isReleasedWhole(v *types.Var, rest []summary.Step) bool {
	return slices.ContainsFunc(p.fields.fates[v], func(f fate) bool {
		_, whole := comparePaths(f.rest, rest)
		return whole && p.isRealRelease(f.release)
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
func (p *Package) releasesAlong(key string, path []summary.Step, pair *rules.Pair, whole bool) bool {
	if slices.ContainsFunc(path, func(s summary.Step) bool { return slices.Contains(s.Methods, key) }) {
		return true
	}
	return whole && (pair == nil && p.isRealRelease(key) || pair != nil && p.isReleaseOf(pair, key))
}

// sealed returns a holder of a subject as importers must see it, who do not know what this package does with its fields.
func (p *Package) sealed(subject summary.Subject, holder summary.Place) summary.Place {
	outlook, i := p.prospectOf(holder.Path, nil)
	if outlook != stranded && subject.Borrowed && holder.Root == summary.Result && !slices.ContainsFunc(holder.Path, p.mayRecoverRelease) {
		// Whoever gets it back from there has an interface that cannot release it.
		outlook, i = stranded, slices.IndexFunc(holder.Path, func(s summary.Step) bool { return s.Kind == summary.Field })
	}
	if outlook == stranded && i >= 0 {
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
func (p *Package) mayRecoverRelease(step summary.Step) bool {
	if v := step.Var(); v != nil && v.Pkg() == p.ssa.Pkg {
		p.usersOf(v)
		return slices.ContainsFunc(p.fields.fates[v], func(f fate) bool { return f.asserted })
	}
	return len(step.Methods) > 0
}
