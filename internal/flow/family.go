package flow

import (
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// A family indexes a function together with the literals inside it.
type family struct {
	size      int                       // instructions
	bindings  map[ssa.Value]ssa.Value   // what each FreeVar captures
	stores    map[ssa.Value][]ssa.Value // what is stored in each variable
	named     map[string][]ssa.Value    // what is stored in each field or global
	arguments map[ssa.Value][]ssa.Value // what is passed for each parameter of a literal
	uses      map[*ssa.Function][]ssa.Instruction
	defers    []*ssa.Defer
	jumps     []*ssa.Alloc            // the variables that say how a range-over-func body was left
	assigned  map[*ssa.Function][]int // the captured variables that a literal assigns

}

func outermost(fn *ssa.Function) *ssa.Function {
	for fn.Parent() != nil {
		fn = fn.Parent()
	}
	return fn
}

func (p *Package) family(fn *ssa.Function) *family {
	fn = outermost(fn)
	f := p.families[fn]
	if f == nil {
		f = &family{
			bindings: map[ssa.Value]ssa.Value{}, stores: map[ssa.Value][]ssa.Value{}, named: map[string][]ssa.Value{},
			arguments: map[ssa.Value][]ssa.Value{}, uses: map[*ssa.Function][]ssa.Instruction{}, assigned: map[*ssa.Function][]int{},
		}
		f.index(fn)
		p.families[fn] = f
	}
	return f
}

func (f *family) index(fn *ssa.Function) {
	for _, b := range fn.Blocks {
		f.size += len(b.Instrs)
		for _, instr := range b.Instrs {
			f.indexInstr(instr)
		}
	}
	for _, literal := range fn.AnonFuncs {
		if len(literal.FreeVars) == 0 {
			f.uses[literal] = referrers(literal)
		}
		f.index(literal)
	}
}

func (f *family) indexInstr(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.MakeClosure:
		if literal := instr.Fn.(*ssa.Function); literal.Parent() != nil {
			f.uses[literal] = referrers(instr)
			for i, binding := range instr.Bindings {
				f.bindings[literal.FreeVars[i]] = binding
			}
		}
	case *ssa.Store:
		if name, ok := locationName(instr.Addr); ok {
			f.named[name] = append(f.named[name], instr.Val)
		} else {
			variable := f.variable(instr.Addr)
			f.stores[variable] = append(f.stores[variable], instr.Val)
		}
		f.noteAssigned(instr.Addr)
	case *ssa.Alloc:
		if strings.HasPrefix(instr.Comment, "jump$") {
			f.jumps = append(f.jumps, instr)
		}
	case ssa.CallInstruction:
		if d, ok := instr.(*ssa.Defer); ok {
			f.defers = append(f.defers, d)
		}
		args := instr.Common().Args
		if callee := instr.Common().StaticCallee(); callee != nil && callee.Parent() != nil {
			for i, arg := range args {
				f.arguments[callee.Params[i]] = append(f.arguments[callee.Params[i]], arg)
			}
		}
		for _, arg := range args {
			f.noteAssigned(arg)
		}
	}
}

func (f *family) noteAssigned(address ssa.Value) {
	for {
		switch v := address.(type) {
		case *ssa.FieldAddr:
			address = v.X
		case *ssa.FreeVar:
			fn := v.Parent()
			if i := slices.Index(fn.FreeVars, v); !slices.Contains(f.assigned[fn], i) {
				f.assigned[fn] = append(f.assigned[fn], i)
			}
			address = f.bindings[v]
		default:
			return
		}
	}
}

// variable returns the Alloc that address is, seen through captures, or else address.
func (f *family) variable(address ssa.Value) ssa.Value {
	for f.bindings[address] != nil {
		address = f.bindings[address]
	}
	return address
}

// locationName returns the name under which the field, element or global at address is tracked.
func locationName(address ssa.Value) (string, bool) {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return structField(address.X.Type(), address.Field).Name(), true
	case *ssa.IndexAddr:
		return "", true
	case *ssa.Global:
		return globalName(address), true
	}
	return "", false
}

func globalName(g *ssa.Global) string { return g.Pkg.Pkg.Path() + "." + g.Name() }

func isLoopBody(fn *ssa.Function) bool { return fn.Synthetic == "range-over-func yield" }

// runsInPlace reports whether a literal is only ever called or deferred by the
// function that holds it. Its acquires then belong to that function.
func (f *family) runsInPlace(literal *ssa.Function) bool {
	if literal.Parent() == nil {
		return false
	}
	uses := f.uses[literal]
	return isLoopBody(literal) || len(uses) > 0 && !slices.ContainsFunc(uses, func(use ssa.Instruction) bool {
		c, ok := use.(ssa.CallInstruction)
		_, isGo := use.(*ssa.Go)
		return !ok || isGo || c.Common().StaticCallee() != literal
	})
}

// isParameter reports whether a captured variable is a parameter that is never assigned.
func (f *family) isParameter(captured ssa.Value) bool {
	stores := f.stores[f.variable(captured)]
	if len(stores) != 1 {
		return false
	}
	_, ok := stores[0].(*ssa.Parameter)
	return ok
}
