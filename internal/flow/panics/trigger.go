package panics

import (
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// setTrigger says what decides a panic that starts at, or comes through, an instruction.
func (r *Rater) setTrigger(s *state.State, at ssa.Instruction, cause *summary.Panic) {
	deciding := controlling(at.Block())
	// What happens in one arm of a type switch on a parameter depends on the argument's type.
	for b := at.Block().Idom(); b != nil && cause.Asserts == nil && cause.Depth > 0; b = b.Idom() {
		test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If)
		if ok && ir.IsTypeCase(b.Succs[0]) && b.Succs[0].Dominates(at.Block()) {
			if i := switchedParameter(r.Fn, []ssa.Value{test.Cond}); i >= 0 {
				cause.Asserts = r.Params[i].Place
			}
		}
	}
	switch at := at.(type) {
	case *ssa.TypeAssert:
		if deciding = []ssa.Value{at.X}; ir.CallOf(ir.WholeOf(at.X)) != nil {
			cause.Trigger = summary.State // the function knows what it asked for
			return
		}
	case ssa.CallInstruction:
		switch {
		case cause.Trigger == summary.State:
			return
		case cause.Trigger == summary.Input && cause.Values|cause.Lengths == 0:
			return
		case cause.Trigger == summary.Input:
			// The callee checks its arguments, which here may be private state.
			deciding = nil
			for i, arg := range at.Common().Args {
				if (cause.Values|cause.Lengths)&(1<<i) != 0 {
					deciding = append(deciding, arg)
				}
			}
		case cause.Cause == summary.Contract && cause.Depth == 0 && len(deciding) == 0:
			deciding = at.Common().Args
		}
	}
	if _, explicit := at.(*ssa.Panic); explicit || cause.Trigger == summary.Unconditional && cause.Depth > 0 {
		if isDefaultOfEnum(deciding) {
			r.trust(s, cause) // the switch is meant to be exhaustive
		} else if i := switchedParameter(r.Fn, deciding); i >= 0 {
			cause.Asserts = r.Params[i].Place
		}
	}
	found := inputFinder{fn: r.Fn, family: r.IR.Family(r.Fn), seen: map[ssa.Value]bool{}}
	for _, v := range deciding {
		if cause.Trigger == summary.Input {
			found.visitHolder(v)
		}
		found.visit(v)
	}
	cause.Values, cause.Lengths = found.values, found.lengths
	switch {
	case len(deciding) == 0:
		cause.Trigger = summary.Unconditional
	case found.other:
		cause.Trigger, cause.Values, cause.Lengths = summary.Input, 0, 0
	case found.values|found.lengths != 0:
		cause.Trigger = summary.Input
	default:
		cause.Trigger = summary.State
	}
}

// isSettledByConstants reports whether a callee's panic depends only on
// arguments that are constant at this call, in a way that its guard does not
// capture. Such a call panics always or never, and so never.
func (r *Rater) isSettledByConstants(c *state.Call, exit summary.Exit) bool {
	p := exit.Panic
	if p.Values|p.Lengths == 0 || p.Cause == summary.Assertion {
		return false
	}
	for i, arg := range c.Args {
		if p.Values&(1<<i) != 0 && (arg.Unbox().Kind != term.Constant || !exit.Guard.Of(summary.Param, i).IsAny()) {
			return false // its value varies, or the guard can tell
		}
		if p.Lengths&(1<<i) != 0 && r.Terms.LengthOf(arg).Kind != term.Constant {
			return false
		}
	}
	return !slices.ContainsFunc(exit.Guard, func(cond summary.Cond) bool { return cond.Len && cond.Range.IsZero() })
}

// controlling returns the last conditions on the ways into a block.
func controlling(block *ssa.BasicBlock) []ssa.Value {
	var conditions []ssa.Value
	seen := map[*ssa.BasicBlock]bool{block: true}
	for todo := slices.Clone(block.Preds); len(todo) > 0; todo = todo[1:] {
		b := todo[0]
		if seen[b] {
			continue
		}
		seen[b] = true
		if test, ok := b.Instrs[len(b.Instrs)-1].(*ssa.If); ok {
			conditions = append(conditions, test.Cond)
		} else {
			todo = append(todo, b.Preds...)
		}
	}
	return conditions
}

// An inputFinder collects what values are computed from, of all that a user of the package controls.
type inputFinder struct {
	fn              *ssa.Function
	family          *ir.Family
	seen            map[ssa.Value]bool
	values, lengths uint64 // parameters of fn
	other           bool   // something else from outside: the error of a call, or an answer of C or of another package
}

func (f *inputFinder) visit(v ssa.Value) {
	if v == nil || f.seen[v] {
		return
	}
	f.seen[v] = true
	var from []ssa.Value
	switch v := v.(type) {
	case *ssa.Parameter:
		i := slices.Index(f.fn.Params, v)
		from = f.family.Arguments[v]
		// A receiver that is a reference stands for private state. See visitHolder for its exported fields.
		isPrivate := i == 0 && f.fn.Signature.Recv() != nil && ir.IsNilable(v.Type())
		if i >= 0 && !isPrivate {
			f.values |= 1 << i
		}
	case *ssa.FreeVar, *ssa.Alloc:
		from = slices.Concat(f.family.Stores[f.family.Variable(v)], partsStored(v))
	case *ssa.FieldAddr:
		from = f.throughField(v.X, v.Field)
	case *ssa.Field:
		from = f.throughField(v.X, v.Field)
	case *ssa.Call:
		f.other = f.other || f.asksOutside(&v.Call)
		from = v.Call.Args
		param, isParam := ir.FirstOf(from).(*ssa.Parameter)
		if v.Call.IsInvoke() {
			from = append(slices.Clip(from), v.Call.Value)
		} else if isParam && ir.IsBuiltin(&v.Call, "len") && slices.Contains(f.fn.Params, param) {
			f.lengths |= 1 << slices.Index(f.fn.Params, param)
			return
		}
	case ssa.Instruction:
		for _, operand := range v.Operands(nil) {
			from = append(from, *operand)
		}
	}
	for _, source := range from {
		f.visit(source)
	}
}

// asksOutside reports whether the result of a call depends on more than its arguments and the package's own state:
// it can fail, or is C, or is another package's function that takes nothing, as os.Getpid is.
func (f *inputFinder) asksOutside(call *ssa.CallCommon) bool {
	if ir.ErrorIndex(call.Signature()) >= 0 {
		return true
	}
	callee := call.StaticCallee()
	if callee == nil {
		return false
	}
	return isFromC(callee) || len(call.Args) == 0 && callee.Pkg != f.fn.Pkg
}

// throughField returns what decides the value of a field of x. An exported
// field is an input if x is, and any other is private state.
func (f *inputFinder) throughField(x ssa.Value, i int) []ssa.Value {
	if field := ir.StructField(x.Type(), i); !field.Exported() || field.Embedded() {
		return nil
	}
	f.visitHolder(x)
	return []ssa.Value{x}
}

// visitHolder counts a receiver whose exported fields are read.
func (f *inputFinder) visitHolder(v ssa.Value) {
	switch v := v.(type) {
	case *ssa.Parameter:
		if i := slices.Index(f.fn.Params, v); i >= 0 {
			f.values |= 1 << i
		}
	case *ssa.UnOp:
		f.visitHolder(v.X)
	case *ssa.Alloc, *ssa.FreeVar:
		for _, stored := range f.family.Stores[f.family.Variable(v)] {
			if param, ok := stored.(*ssa.Parameter); ok {
				f.visitHolder(param)
			}
		}
	case *ssa.FieldAddr:
		if ir.StructField(v.X.Type(), v.Field).Embedded() {
			f.visitHolder(v.X)
		}
	}
}

// partsStored returns what is stored in the fields of a variable, as by a composite literal.
func partsStored(v ssa.Value) []ssa.Value {
	var values []ssa.Value
	for _, use := range ir.Referrers(v) {
		if part, ok := use.(*ssa.FieldAddr); ok {
			values = append(values, partsStored(part)...)
			for _, use := range ir.Referrers(part) {
				if store, ok := use.(*ssa.Store); ok && store.Addr == part {
					values = append(values, store.Val)
				}
			}
		}
	}
	return values
}

// isFromC reports whether fn is a C function, or a literal, which is how cgo calls many.
func isFromC(fn *ssa.Function) bool { return fn.Parent() != nil || cgo.Name(fn.Name()) != "" }

// isDefaultOfEnum reports whether the conditions end a switch over the constants of a named type.
func isDefaultOfEnum(conditions []ssa.Value) bool {
	const fewestCases = 3 // fewer tests of a value are as likely to be a check of it as a list of all that it can be
	return slices.ContainsFunc(conditions, func(cond ssa.Value) bool {
		test, ok := cond.(*ssa.BinOp)
		if !ok || test.Op != token.EQL || !ir.IsConstant(test.Y) {
			return false
		}
		if !ir.IsInteger(test.X.Type()) || cgo.IsType(test.X.Type()) {
			return false
		}
		_, named := types.Unalias(test.X.Type()).(*types.Named)
		return named && len(ir.Referrers(test.X)) >= fewestCases && ir.IsLaterCase(test.Block())
	})
}

// switchedParameter returns the index of the parameter whose type the conditions test, or -1.
func switchedParameter(fn *ssa.Function, conditions []ssa.Value) int {
	for _, cond := range conditions {
		if ok, isPart := cond.(*ssa.Extract); isPart {
			if test, isTest := ok.Tuple.(*ssa.TypeAssert); isTest {
				if param, isParam := test.X.(*ssa.Parameter); isParam {
					return slices.Index(fn.Params, param)
				}
			}
		}
	}
	return -1
}

// impossible matches the words with which authors mark a panic that they do not expect.
var impossible = regexp.MustCompile(`(?i)\bbug\b|unreachable|impossible|invariant|assertion|internal error|(never|not|n't) happen`)

// SaysImpossible reports whether the author's message, or the name of the function that makes it,
// says that a panic cannot happen.
func SaysImpossible(message ssa.Value) bool {
	switch v := message.(type) {
	case *ssa.MakeInterface:
		return SaysImpossible(v.X)
	case *ssa.ChangeInterface:
		return SaysImpossible(v.X)
	case *ssa.Const:
		return v.Value != nil && impossible.MatchString(v.Value.ExactString())
	case *ssa.Call:
		callee := v.Call.StaticCallee()
		if callee == nil {
			return false
		}
		return impossible.MatchString(callee.Name()) || ir.IsConstant(ir.FirstOf(v.Call.Args)) && SaysImpossible(v.Call.Args[0])
	}
	return false
}

// Rate sets the trigger of a visible panic that starts at, or comes through, an instruction. If that is private
// state, the panic is trusted where it is more than one call down, or where its message says that it cannot happen.
func (r *Rater) Rate(s *state.State, at ssa.Instruction, cause *summary.Panic) {
	// Close to an acquire, any panic counts. A summary must tell callers what decides it.
	isNear := !r.Goal.Everything && cause.Depth <= 1
	if cause.Cause == summary.Callback || cause.Level != rules.Visible || isNear {
		return
	}
	r.setTrigger(s, at, cause)
	if cause.Trigger == summary.State && (cause.Depth > 1 || r.isCalledImpossible(at)) {
		r.trust(s, cause)
	}
}

// isCalledImpossible reports whether at is a call of panic whose message says, believably, that it cannot happen.
func (r *Rater) isCalledImpossible(at ssa.Instruction) bool {
	explicit, ok := at.(*ssa.Panic)
	return ok && SaysImpossible(explicit.X) && !r.isUsersToCause(at)
}

// isUsersToCause reports whether a panic depends on a flag that an exported function sets, whatever its message says.
func (r *Rater) isUsersToCause(at ssa.Instruction) bool {
	return slices.ContainsFunc(controlling(at.Block()), r.IR.IsSetByExported)
}
