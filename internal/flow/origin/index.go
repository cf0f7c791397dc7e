package origin

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
)

// An Index answers for one package.
type Index struct {
	ir    *ir.Program
	model *model.Model

	isBuilt     bool
	hasHandlers bool
	stored      map[types.Object][]ssa.Value        // in a field or global, or in an element of one
	contents    map[ssa.Value][]ssa.Value           // the same for a local variable, slice, map or channel
	values      map[*ssa.Function][]ssa.Instruction // the uses of a declared function as a value
	invokes     map[string][]ssa.CallInstruction    // by the name of the method
	boxed       map[*types.TypeName][]*types.Named  // the declared interfaces to which a type is converted

	suppliers map[ssa.Value]string
	choosers  map[*ssa.Parameter]Cause
	survivors map[*ssa.Function]string
	once      map[*ssa.Function]bool
	traces    map[traceKey]Sources
	tests     map[*ssa.Function]*tests
}

// New returns the index of a package.
func New(m *model.Model) *Index {
	return &Index{
		ir: m.IR, model: m, suppliers: map[ssa.Value]string{}, choosers: map[*ssa.Parameter]Cause{},
		survivors: map[*ssa.Function]string{}, once: map[*ssa.Function]bool{}, traces: map[traceKey]Sources{},
		tests: map[*ssa.Function]*tests{},
	}
}

func (x *Index) build() {
	if x.isBuilt {
		return
	}
	x.isBuilt = true
	x.stored, x.contents = map[types.Object][]ssa.Value{}, map[ssa.Value][]ssa.Value{}
	x.values, x.invokes = map[*ssa.Function][]ssa.Instruction{}, map[string][]ssa.CallInstruction{}
	x.boxed = map[*types.TypeName][]*types.Named{}
	x.hasHandlers = slices.ContainsFunc(x.ir.Units, func(fn *ssa.Function) bool { return IsHandler(fn.Signature) && !x.ir.InTest(fn) })
	var operands []*ssa.Value
	for _, fn := range x.ir.Funcs {
		if x.ir.InTest(fn) {
			continue
		}
		for instr := range ir.Instructions(fn) {
			operands = instr.Operands(operands[:0])
			x.noteValues(instr, operands)
			x.note(instr)
		}
	}
}

func (x *Index) note(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Store:
		x.noteStore(instr.Addr, instr.Val)
	case *ssa.MapUpdate:
		x.noteStore(instr.Map, instr.Value)
	case *ssa.Send:
		x.noteStore(instr.Chan, instr.X)
	case *ssa.Select:
		for _, clause := range instr.States {
			if clause.Send != nil {
				x.noteStore(clause.Chan, clause.Send)
			}
		}
	case *ssa.MakeInterface:
		if from, to := declared(instr.X.Type()), declared(instr.Type()); from != nil && to != nil {
			x.boxed[from.Obj()] = ir.AppendNew(x.boxed[from.Obj()], to)
		}
	case ssa.CallInstruction:
		if call := instr.Common(); call.IsInvoke() {
			x.invokes[call.Method.Name()] = append(x.invokes[call.Method.Name()], instr)
		}
	}
}

// noteValues notes the declared functions that an instruction uses and does not call.
func (x *Index) noteValues(instr ssa.Instruction, operands []*ssa.Value) {
	if call, ok := instr.(ssa.CallInstruction); ok && call.Common().StaticCallee() != nil {
		operands = operands[1:]
	}
	for _, operand := range operands {
		fn, ok := (*operand).(*ssa.Function)
		if !ok || fn.Parent() != nil {
			continue
		}
		uses := []ssa.Instruction{instr}
		if made, ok := instr.(*ssa.MakeClosure); ok {
			uses = ir.Referrers(made) // a method value
		}
		if own := x.model.CalleeOf(fn).Fn; own != nil {
			x.values[own] = append(x.values[own], uses...)
		}
	}
}

func (x *Index) noteStore(target, value ssa.Value) {
	target = containerOf(target)
	if variable := variableOf(target); variable != nil {
		x.stored[variable] = append(x.stored[variable], value)
	} else if target.Parent() != nil {
		target = x.ir.Family(target.Parent()).Variable(target)
		x.contents[target] = append(x.contents[target], value)
	}
}

// storedIn returns what the package puts into a field or global.
func (x *Index) storedIn(variable types.Object) []ssa.Value {
	x.build()
	return x.stored[variable]
}

// containerOf returns the variable, or else the value, that v is loaded from or is an element of, at any depth.
func containerOf(v ssa.Value) ssa.Value {
	for {
		switch part := v.(type) {
		case *ssa.UnOp:
			v = part.X
		case *ssa.IndexAddr:
			v = part.X
		case *ssa.Lookup:
			v = part.X
		case *ssa.Slice:
			v = part.X
		default:
			return v
		}
	}
}

// variableOf returns the field or global that v selects or is the address of, or nil.
func variableOf(v ssa.Value) types.Object {
	switch v := v.(type) {
	case *ssa.Global:
		return v.Object()
	case *ssa.FieldAddr, *ssa.Field:
		return ir.SelectedField(v.(ssa.Instruction)).Origin()
	}
	return nil
}

// declared returns the named type that t is or points to, or nil.
func declared(t types.Type) *types.Named {
	named, _ := types.Unalias(ir.Pointee(t)).(*types.Named)
	return named
}
