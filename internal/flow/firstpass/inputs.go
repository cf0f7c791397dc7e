package firstpass

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// Inputs has a bit for each of a function's first 64 parameters, the receiver first.
type Inputs struct {
	// Moves says that it, or something under it, can reach a release, a store or a call that cannot be resolved.
	Moves uint64
	// Returns says that one of them can reach a result.
	Returns uint64
	// Changes says that something under it can be assigned, or be put where other code can.
	Changes uint64
	// Uses says that it must be live: what it points to is read or written, or it is a receiver, or goes to C.
	Uses uint64
}

// CanMove reports whether parameter i can move or be returned.
func (in Inputs) CanMove(i int) bool { return i >= 64 || has(in.Moves|in.Returns, i) }

func has(bits uint64, i int) bool { return bits>>i&1 != 0 }

// A flow says how a value comes from a parameter. With no bit set it does not.
type flow uint8

const (
	holds  flow = 1 << iota // it can be or lead to a handle that the parameter is or leads to
	shares                  // it can point to memory that the parameter leads to
	near                    // it is the parameter or an element of it, or a local object that has one
	within                  // it points into the parameter's own object; for a variable, what is in it does
)

// A handOff is a call of a function of the package with a value that comes from a parameter.
type handOff struct {
	from, to int
	callee   *ssa.Function
	how      flow
}

// readInputs follows each parameter of f through its text.
func (p *Pass) readInputs(f *Function) {
	for i, param := range f.fn.Params[:min(len(f.fn.Params), 64)] {
		how := holds | near | within
		if canPoint(param.Type()) {
			how |= shares
		}
		t := tracer{Pass: p, f: f, param: i, family: p.model.IR.Family(f.fn), seen: map[ssa.Value]flow{}}
		t.reach(param, how)
	}
}

// canPoint reports whether a value of type t can refer to memory that a caller sees, or be a function.
func canPoint(t types.Type) bool {
	return ir.BasicInfo(t)&types.IsConstType == 0 || ir.IsKind(t, types.Uintptr)
}

// passOn adds what the callees of a cycle do with the values that they are handed.
func (p *Pass) passOn(cycle []*Function) {
	callers := map[*ssa.Function][]*Function{}
	for _, f := range cycle {
		for _, fn := range f.Callees {
			if !p.functions[fn].isDone {
				callers[fn] = append(callers[fn], f)
			}
		}
	}
	for todo := slices.Clone(cycle); len(todo) > 0; {
		f := todo[len(todo)-1]
		todo = todo[:len(todo)-1]
		inputs, passed := f.Inputs, f.Writes.Passed
		for _, h := range f.handOffs {
			f.add(h.from, h.how, p.functions[h.callee].deedsTo(h.to))
		}
		if inputs != f.Inputs || passed != f.Writes.Passed {
			todo = append(todo, callers[f.fn]...)
		}
	}
}

// deeds are what can be done to a value: one for each field of [Inputs], and for [summary.Writes.Passed].
type deeds uint8

const (
	moves deeds = 1 << iota
	returns
	changes
	uses
	passes
)

func (d deeds) when(applies bool) deeds {
	if applies {
		return d
	}
	return 0
}

// deedsTo returns what a call of f does to its operand i. A caller follows the results itself.
func (f *Function) deedsTo(i int) deeds {
	known := moves.when(has(f.Moves, i)) | changes.when(has(f.Changes, i)) | uses.when(has(f.Uses, i)) | passes.when(has(f.Writes.Passed, i))
	return known | (moves | changes | passes).when(i >= 64)
}

// add notes what is done to a value that comes from parameter i.
func (f *Function) add(i int, how flow, done deeds) {
	set := func(bits *uint64, deed deeds, needed flow) {
		if done&deed != 0 && how&needed != 0 {
			*bits |= 1 << i
		}
	}
	set(&f.Moves, moves, holds)
	set(&f.Returns, returns, holds)
	set(&f.Changes, changes, shares)
	set(&f.Uses, uses, within)
	set(&f.Writes.Passed, passes, near)
}
