package owner

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// Owners knows what the fields and methods of one package's types do with handles.
type Owners struct {
	IR     *ir.Program
	Model  *model.Model
	Fields FieldIndex
	Owned  []*Owned // complete once every function has been judged

	users map[*types.Var][]*ssa.Function // the cache of usersOf
}

// New returns an Owners that knows nothing yet. It has the functions that bear on a question summarized when that is asked.
func New(m *model.Model) *Owners {
	return &Owners{
		IR: m.IR, Model: m, Fields: FieldIndex{pkg: m.IR.SSA.Pkg, uses: map[*types.Var][]FieldUse{}, noted: map[noted]bool{}},
		users: map[*types.Var][]*ssa.Function{},
	}
}

// usersOf returns the units that can do something with a field of the package: those that select it,
// and the callers of those that give out its value. It has them summarized, so their uses are in the index.
// For anything else, such as a global, it returns all the units, and summarizes none.
func (o *Owners) usersOf(field *types.Var) []*ssa.Function {
	if field == nil || field.Pkg() != o.IR.SSA.Pkg {
		return slices.DeleteFunc(slices.Clone(o.IR.Units), func(fn *ssa.Function) bool { return !ir.IsWritten(fn) })
	}
	users := o.users[field]
	if users != nil {
		return users
	}
	seen := map[*ssa.Function]bool{}
	add := func(fn *ssa.Function) {
		if !seen[fn] && ir.IsWritten(fn) {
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

// isInReceiver reports whether a place in a method's summary starts at the receiver.
func isInReceiver(place summary.Place) bool { return place.Root == summary.Param && place.Index == 0 }

// isSamePath reports whether two paths go through the same fields and elements.
func isSamePath(a, b []summary.Step) bool {
	_, whole := summary.ComparePaths(a, b)
	return whole
}

// isPrefix reports whether b starts with the fields and elements of a.
func isPrefix(a, b []summary.Step) bool {
	prefix, _ := summary.ComparePaths(a, b)
	return prefix
}

// isRelease reports whether key releases a handle of pair, or of any pair if that is nil.
func (o *Owners) isRelease(pair *rules.Pair, key summary.Release) bool {
	if pair == nil {
		return o.Model.IsRealRelease(key)
	}
	return o.Model.IsReleaseOf(pair, key)
}

// isPlainRelease reports whether key releases a handle of pair and has no further effect, as a commit has.
func (o *Owners) isPlainRelease(pair *rules.Pair, key summary.Release) bool {
	return o.Model.IsReleaseOf(pair, key) && model.EffectOfKey(pair, key) == 0
}
