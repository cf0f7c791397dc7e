package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxGuards bounds the parameters that the guards of a summary mention.
const maxGuards = 3

type precision uint8

const (
	untracked precision = iota
	roughly             // constants, and otherwise only whether it is zero
	exactly
)

// A tracking lists the values on which states must agree to be merged.
type tracking struct {
	pkg     *Package
	family  *family
	values  map[ssa.Value]precision // an Alloc stands for its content
	names   map[string]bool         // fields, globals and pure functions; "" for elements
	indices map[int64]bool          // the elements that are tracked one by one
	defers  map[ssa.Instruction]bool
	// seeded says that the results and the guards are tracked, so that each
	// outcome can say on which it depends.
	seeded bool
	guards []int
	// sampled says that states are merged if they have as many holders and deferred
	// calls, whichever those are. The paths that are left are real, but not all.
	sampled bool
}

func newTracking(p *Package, fn *ssa.Function, seeded bool) *tracking {
	t := &tracking{
		pkg: p, family: p.family(fn), seeded: seeded,
		values: map[ssa.Value]precision{}, names: map[string]bool{}, defers: map[ssa.Instruction]bool{},
	}
	for _, jump := range t.family.jumps {
		t.add(jump, exactly)
	}
	if !seeded {
		return t
	}
	for _, ret := range returns(fn) {
		for _, v := range ret.Results {
			if reportsOn(v.Type()) {
				t.add(v, roughly)
			}
		}
	}
	for _, preferred := range []bool{true, false} {
		for i, param := range fn.Params {
			if len(t.guards) < maxGuards && (isError(param.Type()) || isBool(param.Type())) == preferred &&
				(isError(param.Type()) && reportsFailure(fn) || t.decides(param, 0)) {
				t.guards = append(t.guards, i)
				t.values[param] = exactly
			}
		}
	}
	slices.Sort(t.guards)
	return t
}

// reportsOn reports whether a result of type t can tell a caller which way was taken.
func reportsOn(t types.Type) bool { return isBool(t) || isNilable(t) || isInteger(t) }

func returns(fn *ssa.Function) []*ssa.Return {
	var all []*ssa.Return
	for _, b := range fn.Blocks {
		if ret, ok := b.Instrs[len(b.Instrs)-1].(*ssa.Return); ok {
			all = append(all, ret)
		}
	}
	return all
}

// decides reports whether v is tested against a constant, here or by a callee.
func (t *tracking) decides(v ssa.Value, depth int) bool {
	return depth < 4 && slices.ContainsFunc(referrers(v), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.If:
			return true
		case *ssa.BinOp:
			_, x := use.X.(*ssa.Const)
			_, y := use.Y.(*ssa.Const)
			return isComparison(use.Op) && (x || y)
		case *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.UnOp, *ssa.Phi:
			return t.decides(use.(ssa.Value), depth+1)
		case *ssa.Store:
			_, spilled := use.Addr.(*ssa.Alloc)
			return spilled && use.Val == v && (isBool(v.Type()) || isError(v.Type()))
		case *ssa.Call:
			return isBuiltin(&use.Call, "len") && t.decides(use, depth+1) || slices.Contains(t.guardArguments(use), v)
		}
		return false
	})
}

func isBuiltin(c *ssa.CallCommon, name string) bool {
	b, ok := c.Value.(*ssa.Builtin)
	return ok && b.Name() == name
}

// guardArguments returns the arguments on which the callee's way out or results depend.
func (t *tracking) guardArguments(c *ssa.Call) []ssa.Value {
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
	sum := t.pkg.summaryOf(t.pkg.calleeOf(callee))
	for _, exit := range sum.Exits {
		for _, cond := range exit.Guard {
			add(cond.Root, cond.Index)
		}
	}
	for _, result := range sum.Results {
		if result.Same != nil && len(result.Same.Path) == 0 && isError(c.Type()) {
			add(result.Same.Root, result.Same.Index)
		}
	}
	return args
}

// add tracks v and all that it is computed from, and reports whether that is new.
func (t *tracking) add(v ssa.Value, how precision) bool {
	if _, isConst := v.(*ssa.Const); v == nil || isConst || t.values[v] >= how {
		return false
	}
	t.values[v] = how
	operands := t.sources(v, how)
	if test, ok := v.(*ssa.BinOp); ok && isComparison(test.Op) {
		how = exactly
	}
	for _, operand := range operands {
		t.add(operand, how)
	}
	return true
}

func (t *tracking) sources(v ssa.Value, how precision) []ssa.Value {
	switch v := v.(type) {
	case *ssa.Phi:
		return v.Edges
	case *ssa.Alloc:
		return t.family.stores[v]
	case *ssa.Parameter:
		return t.family.arguments[v]
	case *ssa.BinOp:
		// A counter is a constant only on the first turn.
		if _, counts := v.X.(*ssa.Phi); how == exactly || isComparison(v.Op) || counts && v.Op == token.ADD {
			return []ssa.Value{v.X, v.Y}
		}
	case *ssa.Extract:
		return []ssa.Value{v.Tuple}
	case *ssa.Convert, *ssa.ChangeType, *ssa.ChangeInterface, *ssa.MakeInterface, *ssa.TypeAssert:
		return []ssa.Value{*v.(ssa.Instruction).Operands(nil)[0]}
	case *ssa.Field:
		return append(t.named(structField(v.X.Type(), v.Field).Name()), v.X)
	case *ssa.Lookup, *ssa.Index:
		return t.named("")
	case *ssa.UnOp:
		if v.Op != token.MUL {
			return []ssa.Value{v.X}
		}
		if n, ok := constantIndex(v.X); ok {
			if t.indices == nil {
				t.indices = map[int64]bool{}
			}
			t.indices[n] = true
			return t.family.named[""]
		}
		if name, ok := locationName(v.X); ok {
			return t.named(name)
		}
		return []ssa.Value{t.family.variable(v.X)}
	case *ssa.Call:
		return t.callSources(v, how)
	}
	return nil
}

func (t *tracking) callSources(c *ssa.Call, how precision) []ssa.Value {
	if isBuiltin(&c.Call, "len") {
		return c.Call.Args
	}
	var sources []ssa.Value
	if callee := c.Call.StaticCallee(); callee != nil && callee.Parent() != nil {
		for _, ret := range returns(callee) {
			sources = append(sources, ret.Results...)
		}
	}
	if how == exactly {
		sources = append(sources, t.guardArguments(c)...)
		if callee := t.pkg.staticCallee(&c.Call); t.pkg.summaryOf(callee).Pure {
			t.names[callee.full] = true
		}
	}
	return sources
}

// named tracks a field or global, and returns what the function stores there.
func (t *tracking) named(name string) []ssa.Value {
	t.names[name] = true
	return t.family.named[name]
}

func constantIndex(address ssa.Value) (int64, bool) {
	if element, ok := address.(*ssa.IndexAddr); ok {
		if index, ok := element.Index.(*ssa.Const); ok && index.Value != nil {
			return index.Int64(), true
		}
	}
	return 0, false
}

// selects reports whether the field or element that a step and an index select is tracked.
func (t *tracking) selects(step *summary.Step, index *term) bool {
	if index != nil && len(t.indices) > 0 && (index.kind != constant || t.indices[index.n]) {
		return true
	}
	return t.names[step.Name]
}

// isPartOf reports whether a field or element of the variable or slice that v makes is tracked.
func (t *tracking) isPartOf(v ssa.Value) bool {
	return len(t.names)+len(t.indices) > 0 && t.hasPart(pointee(v.Type()), 0)
}

func (t *tracking) hasPart(whole types.Type, depth int) bool {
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

// covers reports whether all states with one key agree on v.
func (t *tracking) covers(v ssa.Value) bool {
	if t.values[v] == exactly {
		return true
	}
	switch v := v.(type) {
	case *ssa.Const:
		return true
	case *ssa.BinOp:
		return isComparison(v.Op) && t.covers(v.X) && t.covers(v.Y)
	case *ssa.UnOp:
		return v.Op == token.NOT && t.covers(v.X) || v.Op == token.MUL && t.values[t.family.variable(v.X)] == exactly
	case *ssa.Extract:
		_, isSelect := v.Tuple.(*ssa.Select)
		return isSelect && v.Index == 0 // the cases part at once
	}
	return false
}

func (t *tracking) coversAll(values []ssa.Value) bool {
	return !slices.ContainsFunc(values, func(v ssa.Value) bool { return !t.covers(v) })
}
