package gocode

import (
	"go/types"
	"math"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/infer/words"
	"github.com/pairlint/pairlint/rules"
)

// deedsOfCall returns what a call does: by its body if that is in the package, by a rule, or else by its name.
func (in *reader) deedsOfCall(call *ssa.CallCommon) []deed {
	args, callee := operands(call), calleeOf(call)
	switch {
	case isBuiltin(call, "close"):
		return []deed{{verb: closes, location: in.locate(args[0])}}
	case isBuiltin(call, "delete"):
		return []deed{{verb: removes, location: in.locate(args[0])}}
	}
	if _, ok := call.Value.(*ssa.Builtin); ok {
		return nil
	}
	deeds := in.deedsOfArguments(call)
	body := in.bodyOf(call)
	if body != nil {
		deeds = append(deeds, in.passed(body, args)...)
	}
	switch {
	case callee == nil && body == nil:
		return append(deeds, deed{verb: drops, location: in.locate(call.Value)}) // it may be a cancel function
	case callee == nil || len(args) == 0:
		return deeds
	}
	if ruled := in.deedsByRule(callee, args); len(ruled) > 0 {
		return append(deeds, ruled...)
	}
	if i := releasedOperand(callee); i >= 0 && i < len(args) {
		deeds = append(deeds, deed{verb: drops, location: in.locate(args[i])})
	}
	if body == nil {
		deeds = append(deeds, in.deedsByName(callee, args)...)
	}
	return deeds
}

// deedsOfArguments returns what the functions that a call is given do. They are taken to be called, as by once.Do.
func (in *reader) deedsOfArguments(call *ssa.CallCommon) []deed {
	var deeds []deed
	callee := calleeOf(call)
	if callee != nil && in.match(callee).Func != nil && in.match(callee).Func.Finalizer != nil {
		if slices.ContainsFunc(call.Args, isNil) {
			return nil
		}
		return []deed{{verb: guards}}
	}
	for _, arg := range call.Args {
		switch fn := unconverted(arg).(type) {
		case *ssa.MakeClosure, *ssa.Function:
			deeds = append(deeds, in.deedsOfCall(&ssa.CallCommon{Value: fn})...)
		}
	}
	if len(deeds) > 0 && callee != nil && in.startsArgument(callee) {
		return inBackground(deeds)
	}
	return deeds
}

// startsArgument reports whether a function that is given another runs it in a goroutine, as errgroup's Go does.
func (in *reader) startsArgument(callee *types.Func) bool {
	if body := in.declared(callee); body != nil {
		for instr := range instructions(body) {
			if _, ok := instr.(*ssa.Go); ok {
				return true
			}
		}
	}
	return words.Split(callee.Name())[0] == "go"
}

// passed returns the deeds of a function as they look from a call with some operands.
func (in *reader) passed(body *ssa.Function, args []ssa.Value) []deed {
	argument := func(v ssa.Value) ssa.Value {
		if param, ok := v.(*ssa.Parameter); ok && param.Parent() == body && slices.Index(body.Params, param) < len(args) {
			return args[slices.Index(body.Params, param)]
		}
		return nil
	}
	var deeds []deed
	for _, d := range in.deedsOf(body) {
		if d.depth++; d.depth > maxDepth {
			continue
		}
		if arg := argument(d.root); arg != nil {
			if outer := in.locate(arg); d.variable == nil {
				d.location = outer
			} else {
				d.root = outer.root
			}
		}
		if d.given != nil && argument(d.given) != nil {
			arg, ok := argument(d.given), true
			if d.given = in.parameter(arg); d.verb == holds {
				d, ok = in.holding(d, arg)
			}
			if d.of = unconverted(arg).Type(); !ok {
				continue
			}
		}
		deeds = append(deeds, d)
	}
	return deeds
}

// deedsByRule returns what the rules say that a call does to its operands.
func (in *reader) deedsByRule(callee *types.Func, args []ssa.Value) []deed {
	var deeds []deed
	for _, op := range in.match(callee).Ops {
		i := op.Value.Index
		if op.Value.Root == rules.Arg && callee.Signature().Recv() != nil {
			i++
		}
		if op.Value.Root != rules.Recv && op.Value.Root != rules.Arg || i >= len(args) {
			continue
		}
		d := deed{location: in.locate(args[i]), owed: op.Pair.Owed}
		isCount := op.Pair.Kind == rules.Refcount || op.Pair.Kind == rules.Lock && op.Pair.Owed != rules.Always
		switch {
		case op.Role == rules.Borrow:
			continue
		case op.Role == rules.Release && isCount:
			deeds = append(deeds, deed{verb: drops, location: d.location})
			d.verb = lowers
		case op.Role == rules.Release && op.Pair.Kind == rules.Lock:
			d.verb = unlocks
		case op.Role == rules.Release:
			d.verb = drops
		case isCount:
			d.verb = raises
		case op.Pair.Kind == rules.Lock:
			d.verb = locks
		default:
			d.verb = holds
		}
		deeds = append(deeds, d)
	}
	return deeds
}

// deedsByName returns what a function out of sight is taken to do to its first operand, if that is a field or global.
func (in *reader) deedsByName(callee *types.Func, args []ssa.Value) []deed {
	d := deed{verb: verbOfName(callee), location: in.locate(args[0])}
	last := args[len(args)-1]
	n, isConstant := constantOf(last)
	switch name := words.Split(callee.Name())[0]; {
	case is(args[0].Type(), "sync", "Pool"):
		d.verb, d.given = map[string]verb{"get": draws, "put": recycles}[name], in.parameter(last)
	case is(args[0].Type(), "sync", "WaitGroup"):
		d.verb = map[string]verb{"wait": joins, "go": raises}[name]
	case name == "add" && isConstant:
		d.verb = map[int64]verb{1: raises, -1: lowers, math.MaxUint32: lowers}[n]
	case (name == "store" || name == "init") && isConstant && n == 1:
		d.verb = raises // a count that starts at one
	case d.verb == enters:
		d.of, d.given = unconverted(last).Type(), in.parameter(last)
	case d.verb == 0 && isReleaseName(callee.Name()):
		d.verb = closes // as for a closer or stopper, whose channel is out of sight
	}
	if d.verb == 0 {
		return nil
	}
	return []deed{d}
}
