package firstpass

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A tracer follows one parameter to all that is made of it.
type tracer struct {
	*Pass
	f      *Function
	family *ir.Family
	param  int
	seen   map[ssa.Value]flow
}

func (t *tracer) note(how flow, done deeds) { t.f.add(t.param, how, done) }

func (t *tracer) reach(v ssa.Value, how flow) {
	if how&^t.seen[v] == 0 {
		return
	}
	t.seen[v] |= how
	for _, use := range ir.Referrers(v) {
		t.visit(use, v, how)
	}
}

// read follows a value that is got out of another.
func (t *tracer) read(v ssa.Value, how flow) {
	if _, isTuple := v.Type().(*types.Tuple); !isTuple {
		if !ir.CanHold(v.Type(), true) && how&near == 0 {
			how &^= holds
		}
		if !canPoint(v.Type()) {
			how &^= shares
		}
	}
	t.reach(v, how)
}

func (t *tracer) visit(use ssa.Instruction, v ssa.Value, how flow) {
	isVariable := t.variableAt(v) != nil
	switch use := use.(type) {
	case *ssa.UnOp:
		if use.Op == token.MUL && !isVariable {
			t.note(how, uses)
			how &^= within
		}
		t.read(use, how)
	case *ssa.FieldAddr:
		if isVariable {
			t.reach(use, how&^within)
		} else {
			t.reach(use, how&^near)
		}
	case *ssa.Field:
		t.read(use, how&^(near|within))
	case *ssa.IndexAddr:
		if use.X == v {
			t.reach(use, how)
		}
	case *ssa.Slice:
		if use.X == v {
			t.reach(use, how)
		}
	case *ssa.Lookup, *ssa.Index, *ssa.Next, *ssa.Extract:
		t.read(use.(ssa.Value), how&^within)
	case *ssa.BinOp:
		if ir.IsKind(use.Type(), types.Uintptr) {
			t.reach(use, how)
		}
	case *ssa.MakeInterface:
		if t.model.OnlyBorrows(use.Type()) {
			how &^= holds
		}
		t.reach(use, t.asOperand(v, how))
	case *ssa.Store:
		t.store(use, v, how)
	case *ssa.MapUpdate:
		t.note(how, changes|moves.when(use.Map != v))
	case *ssa.Send, *ssa.Select:
		t.note(how, moves|changes)
	case *ssa.Return:
		t.note(how, returns|(moves|changes).when(use.Parent() != t.f.fn))
	case *ssa.MakeClosure:
		t.capture(use, v, how)
	case ssa.CallInstruction:
		t.call(use, v, t.asOperand(v, how))
	case *ssa.MakeSlice, *ssa.MakeMap, *ssa.MakeChan:
	case ssa.Value: // a conversion, an assertion, a phi or the start of a range
		t.reach(use, how)
	}
}

// asOperand returns how v comes from the parameter where it is given away. A variable is then only a pointer to what is in it.
func (t *tracer) asOperand(v ssa.Value, how flow) flow {
	if t.variableAt(v) != nil {
		return how &^ within
	}
	return how
}

// variableAt returns the function's own variable of which an address is a part, or nil.
func (t *tracer) variableAt(address ssa.Value) ssa.Value {
	if v := t.family.Variable(objectOf(address)); ir.IsAlloc(v) && ir.IsWithin(v.Parent(), t.f.fn) {
		return v
	}
	return nil
}

func (t *tracer) store(store *ssa.Store, v ssa.Value, how flow) {
	variable := t.variableAt(store.Addr)
	if store.Addr == v && variable == nil {
		t.note(how, changes|uses)
	}
	switch {
	case store.Val != v:
	case variable == nil:
		t.note(how, moves|changes)
	case t.family.Variable(store.Addr) == variable:
		t.reach(variable, t.asOperand(v, how))
	default:
		t.reach(variable, how&^within)
	}
}

func (t *tracer) capture(closure *ssa.MakeClosure, v ssa.Value, how flow) {
	literal := closure.Fn.(*ssa.Function)
	if literal.Parent() == nil {
		t.note(how, moves|changes) // it is the receiver of a method value
		return
	}
	for i, binding := range closure.Bindings {
		if binding == v {
			t.reach(literal.FreeVars[i], how)
		}
	}
}

func (t *tracer) call(instr ssa.CallInstruction, v ssa.Value, how flow) {
	call := instr.Common()
	if _, isBuiltin := call.Value.(*ssa.Builtin); isBuiltin {
		t.builtin(instr, v, how)
		return
	}
	if instr.Value() != nil {
		t.read(instr.Value(), how&^(near|within)) // the result may be a part of it
	}
	if call.Value == v && !call.IsInvoke() {
		t.note(how, moves|changes)
	}
	for i, arg := range operands(call) {
		if arg == v {
			t.argument(call, i, how)
		}
	}
}

func (t *tracer) builtin(instr ssa.CallInstruction, v ssa.Value, how flow) {
	call := instr.Common()
	switch isFirst := call.Args[0] == v; {
	case ir.IsBuiltin(call, "len"), ir.IsBuiltin(call, "cap"):
	case fillsFirst(call):
		t.note(how, changes.when(isFirst)|(moves|changes).when(!isFirst && !ir.IsBytes(call.Args[0].Type())))
	case instr.Value() != nil:
		t.note(how, changes.when(isFirst && ir.IsBuiltin(call, "append")))
		if ir.IsBuiltin(call, "append") && !isFirst {
			how &^= within
		}
		t.reach(instr.Value(), how)
	}
}

// argument notes what a call does with its operand i.
func (t *tracer) argument(call *ssa.CallCommon, i int, how flow) {
	c := t.model.StaticCallee(call)
	isReceiver := c != nil && c.Method != "" && i == 0
	switch {
	case c == nil:
		t.note(how, moves|changes|passes)
		return
	case c.Glue:
		return
	}
	isRuled := len(c.Ops) > 0 || c.CanTake() || c.Rule().Finalizer != nil
	mayEnd := isRuled || c.Abstract || isReceiver && t.model.Rules.IsReleaseMethod(c.Method)
	t.note(how, moves.when(mayEnd)|uses.when(isReceiver || c.CName != ""))
	switch sum := t.imported(call); {
	case c.Fn == nil:
		isSpared := sum.Pure || has(sum.Spares, i)
		// What another package's method does inside its own handle is no hand-over.
		isOwnMethod := isReceiver && t.model.IsHandleType(c.Sig.Recv().Type())
		t.note(how, moves.when(!isOwnMethod && hasSubject(sum, i))|(changes|passes).when(!isSpared)|uses.when(has(sum.Uses, i)))
	case c.Fn != t.f.fn && ir.IsWithin(c.Fn, t.f.fn):
		t.reach(c.Fn.Params[i], how)
	default:
		t.f.handOffs = append(t.f.handOffs, handOff{t.param, i, c.Fn, how})
	}
}

func hasSubject(sum *summary.Function, param int) bool {
	return slices.ContainsFunc(sum.Subjects, func(s summary.Subject) bool { return s.Place.Root == summary.Param && s.Place.Index == param })
}

// operands returns the arguments of a call as its callee numbers them, the receiver first.
func operands(call *ssa.CallCommon) []ssa.Value {
	if call.IsInvoke() {
		return slices.Concat([]ssa.Value{call.Value}, call.Args)
	}
	if bound, ok := call.Value.(*ssa.MakeClosure); ok && ir.IsMethodValue(bound.Fn.(*ssa.Function)) {
		return slices.Concat(bound.Bindings, call.Args)
	}
	return call.Args
}

// imported returns the summary of a callee whose body is not at hand. For any other it is empty.
func (p *Pass) imported(call *ssa.CallCommon) *summary.Function {
	if c := p.model.StaticCallee(call); c != nil && c.Fn == nil {
		return p.model.SummaryOf(c)
	}
	return &model.Nothing
}
