package owner

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A FieldUse is one thing that the package does with something under a field. If
// nothing else is set, it hands the value on.
type FieldUse struct {
	rest     []summary.Step  // from the field to the value
	Release  summary.Release // the value is released, or given to a method that is shaped like a release
	Asserted bool            // the value is converted to a type that has a release
	Cleared  bool            // the value is set to nil
}

func (f FieldUse) equal(o FieldUse) bool {
	isSameUse := f.Release == o.Release && f.Asserted == o.Asserted && f.Cleared == o.Cleared
	return isSameUse && isSamePath(f.rest, o.rest)
}

// A FieldIndex records what the package does with the values in its unexported fields.
type FieldIndex struct {
	pkg   *types.Package
	uses  map[*types.Var][]FieldUse
	noted map[noted]bool
	path  []summary.Step // scratch
}

// noted is a use at the end of a whole path. Each caller of a function comes by the same again.
type noted struct {
	path              uint64
	release           summary.Release
	asserted, cleared bool
}

// pathKey hashes the steps from t's root to t.
func pathKey(t *term.Term) (key uint64) {
	for ; t.IsPath(); t = t.Base.Unbox() {
		if key = hash.Mix(key, uint64(t.Kind)); t.Step.Var() != nil {
			key = hash.Mix(key, uint64(t.Step.Var().Pos()))
		}
		key += hash.String(t.Step.Name)
	}
	return key
}

// Owns reports whether step selects a field of the package, all of whose uses are in sight. An exported one counts
// if it has a type of C's, which no other package can name.
func (x *FieldIndex) Owns(step summary.Step) bool {
	return x.declares(step) && (!step.Var().Exported() || ir.IsCHandle(step.Var().Type()))
}

func (x *FieldIndex) declares(step summary.Step) bool {
	return step.Var() != nil && step.Var().Pkg() == x.pkg
}

// Note records a use of t for each of the package's fields on t's path: s.conn.file.Close() is a use of conn
// and of file. It ignores a path that is longer than [summary.MaxHandleDepth], where no handle is judged.
func (x *FieldIndex) Note(t *term.Term, f FieldUse) {
	if t = t.Unbox(); t.Depth == 0 || t.Depth > summary.MaxHandleDepth {
		return
	}
	key := noted{pathKey(t), f.Release, f.Asserted, f.Cleared}
	if x.noted[key] {
		return
	}
	x.noted[key], x.path = true, t.AppendSteps(x.path[:0])
	path := x.path
	for i, step := range path {
		// An assertion is noted for exported fields too: it shows that the package may release what it was only lent.
		isAssertedHere := f.Asserted && x.declares(step)
		if !x.Owns(step) && !isAssertedHere {
			continue
		}
		f.rest = path[i+1:]
		if !slices.ContainsFunc(x.uses[step.Var()], f.equal) {
			f.rest = slices.Clone(f.rest)
			x.uses[step.Var()] = append(x.uses[step.Var()], f)
		}
	}
}

// Distrust takes every field whose address fn takes to be handed on. It is for a function that is too large to summarize.
func (x *FieldIndex) Distrust(fn *ssa.Function) {
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if v := ir.SelectedField(instr); v != nil {
				x.uses[v.Origin()] = append(x.uses[v.Origin()], FieldUse{})
			}
		}
	}
}
