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

// maxGuards bounds the parameters that the exits of a summary mention. A release has those that decide it as well.
const maxGuards = 3

type Precision uint8

const (
	Untracked Precision = iota
	Roughly             // constants, and otherwise only whether it is zero
	Exactly
)

// A Tracking lists the values on which states must agree to be merged.
type Tracking struct {
	model   *model.Model
	family  *ir.Family
	values  map[ssa.Value]Precision // an Alloc stands for its content
	names   map[string]bool         // fields, globals and pure functions; "" for elements
	indices map[int64]bool          // the elements that are tracked one by one
	defers  map[ssa.Instruction]bool
	// Seeded says that the results and the guards are tracked, so that each
	// outcome can say on which it depends.
	Seeded      bool
	Guards      []int          // parameters
	FieldGuards []summary.Cond // fields of parameters; they have no range
	// Sampled says that states are merged if they have as many holders and deferred
	// calls, whichever those are. The paths that are left are real, but not all.
	Sampled bool
}

func NewTracking(m *model.Model, fn *ssa.Function, seeded bool) *Tracking {
	t := &Tracking{
		model: m, family: m.IR.Family(fn), Seeded: seeded,
		values: map[ssa.Value]Precision{}, names: map[string]bool{}, defers: map[ssa.Instruction]bool{},
	}
	for _, jump := range t.family.Jumps {
		t.Add(jump, Exactly)
	}
	if !seeded {
		return t
	}
	for _, ret := range ir.Returns(fn) {
		for _, v := range ret.Results {
			if ir.ReportsOn(v.Type()) {
				t.Add(v, Roughly)
			}
		}
	}
	for _, preferred := range []bool{true, false} {
		for i, param := range fn.Params {
			if len(t.Guards) < maxGuards && (ir.IsError(param.Type()) || ir.IsBool(param.Type())) == preferred &&
				(ir.IsError(param.Type()) && ir.ReportsFailure(fn) || t.decides(param, 0)) {
				t.Guards = append(t.Guards, i)
				t.values[param] = Exactly
			}
		}
	}
	slices.Sort(t.Guards)
	return t
}

// decides reports whether v is tested against a constant, here or by a callee.
func (t *Tracking) decides(v ssa.Value, depth int) bool {
	return depth < 4 && slices.ContainsFunc(ir.Referrers(v), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.If:
			return true
		case *ssa.BinOp:
			_, x := use.X.(*ssa.Const)
			_, y := use.Y.(*ssa.Const)
			return ir.IsComparison(use.Op) && (x || y)
		case *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.UnOp, *ssa.Phi:
			return t.decides(use.(ssa.Value), depth+1)
		case *ssa.Store:
			_, spilled := use.Addr.(*ssa.Alloc)
			return spilled && use.Val == v && (ir.IsBool(v.Type()) || ir.IsError(v.Type()))
		case *ssa.Call:
			return ir.IsBuiltin(&use.Call, "len") && t.decides(use, depth+1) || slices.Contains(t.guardArguments(use), v)
		}
		return false
	})
}

// guardArguments returns the arguments on which the callee's way out or results depend.
func (t *Tracking) guardArguments(c *ssa.Call) []ssa.Value {
	callee := c.Call.StaticCallee()
	if callee == nil || callee.Parent() != nil {
		return nil
	}
	var args []ssa.Value
	add := func(root summary.Root, i int) {
		if root == summary.Param && i < len(c.Call.Args) {
			args = append(args, c.Call.Args[i])
		}
	}
	sum := t.model.SummaryOf(t.model.CalleeOf(callee))
	for _, exit := range sum.Exits {
		for _, cond := range exit.Guard {
			add(cond.Root, cond.Index)
		}
	}
	for _, result := range sum.Results {
		if result.Same != nil && len(result.Same.Path) == 0 && ir.IsError(c.Type()) {
			add(result.Same.Root, result.Same.Index)
		}
	}
	return args
}

// Add tracks v and all that it is computed from, and reports whether that is new.
func (t *Tracking) Add(v ssa.Value, how Precision) bool {
	if _, isConst := v.(*ssa.Const); v == nil || isConst || t.values[v] >= how {
		return false
	}
	t.values[v] = how
	operands := t.sources(v, how)
	if test, ok := v.(*ssa.BinOp); ok && ir.IsComparison(test.Op) {
		how = Exactly
	}
	for _, operand := range operands {
		t.Add(operand, how)
	}
	return true
}

func (t *Tracking) sources(v ssa.Value, how Precision) []ssa.Value {
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Edges
	case *ssa.Alloc:
		return t.family.Stores[v]
	case *ssa.Parameter:
		return t.family.Arguments[v]
	case *ssa.BinOp:
		// A counter is a constant only on the first turn.
		if _, counts := v.X.(*ssa.Phi); how == Exactly || ir.IsComparison(v.Op) || counts && v.Op == token.ADD {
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
	if index != nil && len(t.indices) > 0 && (index.Kind != term.Constant || t.indices[index.N]) {
		return true
	}
	return t.names[step.Name]
}

// isPartOf reports whether a field or element of the variable or slice that v makes is tracked.
func (t *Tracking) isPartOf(v ssa.Value) bool {
	return len(t.names)+len(t.indices) > 0 && t.hasPart(ir.Pointee(v.Type()), 0)
}

func (t *Tracking) hasPart(whole types.Type, depth int) bool {
	switch u := whole.Underlying().(type) {
	case *types.Struct:
		for f := range u.Fields() {
			if t.names[f.Name()] || depth < 2 && t.hasPart(f.Type(), depth+1) {
				return true
			}
		}
	case *types.Array:
		return t.names[""] || len(t.indices) > 0 || depth < 2 && t.hasPart(u.Elem(), depth+1)
	case *types.Slice:
		return depth == 0 && (t.names[""] || len(t.indices) > 0 || t.hasPart(u.Elem(), depth+1))
	}
	return false
}

// Covers reports whether all states with one key agree on v.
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
		return v.Op == token.NOT && t.Covers(v.X) || v.Op == token.MUL && t.values[t.family.Variable(v.X)] == Exactly
	case *ssa.Extract:
		_, isSelect := v.Tuple.(*ssa.Select)
		return isSelect && v.Index == 0 // the cases part at once
	}
	return false
}

func (t *Tracking) CoversAll(values []ssa.Value) bool {
	return !slices.ContainsFunc(values, func(v ssa.Value) bool { return !t.Covers(v) })
}

// AddGuard tracks a parameter of fn, or a field of one, so that each outcome says what it was.
func (t *Tracking) AddGuard(fn *ssa.Function, input summary.Cond) {
	if input.Field != "" {
		t.FieldGuards = append(t.FieldGuards, input)
		t.names[input.Field] = true
	} else if !slices.Contains(t.Guards, input.Index) {
		t.Guards = append(t.Guards, input.Index)
		t.values[fn.Params[input.Index]] = Exactly
		slices.Sort(t.Guards)
	}
}
