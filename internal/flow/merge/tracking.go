package merge

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// A Precision says how much of a value states must agree on.
type Precision uint8

// The precisions, from the least.
const (
	Untracked Precision = iota // nothing
	Roughly                    // constants, and otherwise only whether it is zero
	Exactly                    // its range, and the constraints on its length, its type and the like
)

// maxPartDepth bounds the nested structs and arrays in which a variable is searched for a tracked
// part. States are merged whether or not a deeper one may have been assigned since it was zero.
const maxPartDepth = 2

// A Tracking lists the values on which states must agree to be merged.
// It only grows, and serves all the rounds of one question about a function.
type Tracking struct {
	model   *model.Model
	family  *ir.Family
	values  map[ssa.Value]Precision  // an Alloc stands for its content
	names   map[string]bool          // fields, globals and pure functions; "" for elements
	indices map[int64]bool           // the elements that are tracked one by one
	defers  map[ssa.Instruction]bool // those that come before the acquire and bear on the handle
	parts   map[types.Type]bool      // what isPartOf has said
	partsAt int                      // since there have been that many names and indices
	// Seeded says that the results and the guards are tracked, so that each
	// outcome can say on which it depends.
	Seeded      bool
	Guards      []int          // the indices of parameters, sorted
	FieldGuards []summary.Cond // fields of parameters; they have no range
	// Sampled says that states are merged if they have as many holders and deferred
	// calls, whichever those are. The paths that are left are real, but not all.
	Sampled bool
}

// NewTracking returns what is tracked in fn from the start. That is how each range-over-func
// body was left, which the builder's code tests at once, and if seeded, what a summary needs.
func NewTracking(m *model.Model, fn *ssa.Function, seeded bool) *Tracking {
	t := &Tracking{
		model: m, family: m.IR.Family(fn), Seeded: seeded,
		values: map[ssa.Value]Precision{}, names: map[string]bool{}, defers: map[ssa.Instruction]bool{},
	}
	for _, jump := range t.family.Jumps {
		t.Add(jump, Exactly)
	}
	if seeded {
		t.addResults(fn)
		t.chooseGuards(fn)
	}
	return t
}

// Add tracks v and all that it is computed from, and reports whether that is new.
func (t *Tracking) Add(v ssa.Value, how Precision) bool {
	_, isConst := v.(*ssa.Const)
	if v == nil || isConst || t.values[v] >= how {
		return false
	}
	t.values[v] = how
	operands := t.sources(v, how)
	if test, ok := v.(*ssa.BinOp); ok && ir.IsComparison(test.Op) {
		how = Exactly // whether n is zero does not say whether n > 3
	}
	for _, operand := range operands {
		t.Add(operand, how)
	}
	return true
}

// sources returns the values that v is computed from. It tracks by name the fields, elements and globals that v reads.
func (t *Tracking) sources(v ssa.Value, how Precision) []ssa.Value {
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Edges
	case *ssa.Alloc:
		return t.family.Stores[v]
	case *ssa.Parameter:
		return t.family.Arguments[v]
	case *ssa.BinOp:
		if how == Exactly || ir.IsComparison(v.Op) || isIncrement(v) {
			return []ssa.Value{v.X, v.Y}
		}
	case *ssa.Extract:
		return []ssa.Value{v.Tuple}
	case *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.TypeAssert:
		return []ssa.Value{*v.(ssa.Instruction).Operands(nil)[0]}
	case *ssa.Field:
		return append(t.named(ir.StructField(v.X.Type(), v.Field).Name()), v.X)
	case *ssa.Lookup, *ssa.Index:
		return t.named("")
	case *ssa.UnOp:
		if v.Op != token.MUL {
			return []ssa.Value{v.X}
		}
		if n, ok := ir.ConstantIndex(v.X); ok {
			if t.indices == nil {
				t.indices = map[int64]bool{}
			}
			t.indices[n] = true
			return t.family.Named[""]
		}
		if name, ok := ir.LocationName(v.X); ok {
			return t.named(name)
		}
		return []ssa.Value{t.family.Variable(v.X)}
	case *ssa.Call:
		return t.callSources(v, how)
	}
	return nil
}

// isIncrement reports whether v steps a loop's counter, which is a constant only on the first turn.
func isIncrement(v *ssa.BinOp) bool {
	_, isCounter := v.X.(*ssa.Phi)
	return isCounter && v.Op == token.ADD
}

// callSources returns what the result of a call is computed from:
// the results of a literal, and the arguments that decide a summary's, or that it returns.
func (t *Tracking) callSources(c *ssa.Call, how Precision) []ssa.Value {
	if ir.IsBuiltin(&c.Call, "len") {
		return c.Call.Args
	}
	var sources []ssa.Value
	if callee := c.Call.StaticCallee(); callee != nil && callee.Parent() != nil {
		for _, ret := range ir.Returns(callee) {
			sources = append(sources, ret.Results...)
		}
	}
	if how == Exactly {
		for _, result := range t.model.SummaryOf(t.model.StaticCallee(&c.Call)).Results {
			switch same := result.Same; {
			case same == nil || same.Root != summary.Param || same.Index >= len(c.Call.Args):
			case same.Depth() == 0:
				sources = append(sources, c.Call.Args[same.Index])
			default:
				sources = append(sources, t.named(summary.PlaceName(*same))...)
			}
		}
		sources = append(sources, t.guardArguments(c)...)
		if callee := t.model.StaticCallee(&c.Call); t.model.SummaryOf(callee).Pure {
			t.names[callee.Full] = true
		}
	}
	return sources
}

// named tracks a field or global, and returns what the function stores there.
func (t *Tracking) named(name string) []ssa.Value {
	t.names[name] = true
	return t.family.Named[name]
}

// selects reports whether the field or element that a step and an index select is tracked.
func (t *Tracking) selects(step *summary.Step, index *term.Term) bool {
	if index != nil && len(t.indices) > 0 {
		if index.Kind != term.Constant || t.indices[index.N] {
			return true // it is, or may be, one of those that are tracked one by one
		}
	}
	return t.names[step.Name]
}

// isPartOf reports whether a field or element of the variable or slice that v makes is tracked.
func (t *Tracking) isPartOf(v ssa.Value) bool {
	tracked := len(t.names) + len(t.indices)
	if tracked == 0 {
		return false
	}
	if tracked != t.partsAt {
		t.parts, t.partsAt = map[types.Type]bool{}, tracked
	}
	has, known := t.parts[v.Type()]
	if !known {
		has = t.hasPart(ir.Pointee(v.Type()), 0)
		t.parts[v.Type()] = has
	}
	return has
}

func (t *Tracking) hasPart(whole types.Type, depth int) bool {
	switch u := whole.Underlying().(type) {
	case *types.Struct:
		for f := range u.Fields() {
			if t.names[f.Name()] || depth < maxPartDepth && t.hasPart(f.Type(), depth+1) {
				return true
			}
		}
	case *types.Array:
		return t.hasElements() || depth < maxPartDepth && t.hasPart(u.Elem(), depth+1)
	case *types.Slice:
		// A slice inside the variable has its elements in another object.
		return depth == 0 && (t.hasElements() || t.hasPart(u.Elem(), depth+1))
	}
	return false
}

func (t *Tracking) hasElements() bool { return t.names[""] || len(t.indices) > 0 }

// precisionOf returns how far states must agree on a register. One that is loaded from a tracked variable can outlive that.
func (t *Tracking) precisionOf(v ssa.Value) Precision {
	if load, ok := v.(*ssa.UnOp); ok && load.Op == token.MUL && t.values[t.family.Variable(load.X)] == Exactly {
		return Exactly
	}
	return t.values[v]
}

// Covers reports whether all states with one key agree on v. If so, a branch that contradicts v is closed, and not only in doubt.
func (t *Tracking) Covers(v ssa.Value) bool {
	if t.values[v] == Exactly {
		return true
	}
	switch v := v.(type) {
	case *ssa.Const:
		return true
	case *ssa.BinOp:
		return ir.IsComparison(v.Op) && t.Covers(v.X) && t.Covers(v.Y)
	case *ssa.UnOp:
		if v.Op == token.MUL {
			return t.values[t.family.Variable(v.X)] == Exactly
		}
		return v.Op == token.NOT && t.Covers(v.X)
	case *ssa.Extract:
		_, isSelect := v.Tuple.(*ssa.Select)
		return isSelect && v.Index == 0 // the cases part at once
	}
	return false
}

// CoversAll reports whether t covers each of the values.
func (t *Tracking) CoversAll(values []ssa.Value) bool {
	return !slices.ContainsFunc(values, func(v ssa.Value) bool { return !t.Covers(v) })
}
