package origin

import (
	"cmp"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
)

// ServesRequests reports whether the package has a handler.
func (x *Index) ServesRequests() bool {
	x.build()
	return x.hasHandlers
}

// Unchecked returns the value that decides whether a check of the runtime fails, unless the function has tested it. Otherwise it returns nil.
// It knows an index, the bounds of a slice, a divisor, and the use of a nil that a map has given for an unknown key.
func (x *Index) Unchecked(instr ssa.Instruction) ssa.Value {
	switch instr := instr.(type) {
	case *ssa.IndexAddr:
		return x.uncheckedIndex(instr.X, instr.Index)
	case *ssa.Index:
		return x.uncheckedIndex(instr.X, instr.Index)
	case *ssa.Slice:
		return cmp.Or(x.uncheckedIndex(instr.X, instr.Low), x.uncheckedIndex(instr.X, instr.High))
	case *ssa.MapUpdate:
		return x.uncheckedKey(instr.Map)
	case *ssa.FieldAddr:
		return x.uncheckedKey(instr.X)
	case *ssa.BinOp:
		if (instr.Op == token.QUO || instr.Op == token.REM) && ir.IsInteger(instr.Type()) && x.boundsOf(instr.Y, 0) == 0 {
			return instr.Y
		}
	}
	return nil
}

func (x *Index) uncheckedIndex(container, index ssa.Value) ssa.Value {
	_, isArray := ir.Pointee(container.Type()).Underlying().(*types.Array)
	switch {
	case index == nil:
	case !ir.IsConstant(index):
		if x.boundsOf(index, 0) != both {
			return index
		}
	case isArray || container.Parent() == nil || x.testsIn(container.Parent()).measured[ir.LoadOf(container)]:
	case ir.CallOf(container) == nil || !ir.IsZeroConstant(index): // strings.Split gives at least one
		if _, isMade := containerOf(container).(*ssa.MakeSlice); !isMade {
			return container
		}
	}
	return nil
}

// uncheckedKey returns the key by which v was looked up, if the function neither tests nor fills any entry of that map.
func (x *Index) uncheckedKey(v ssa.Value) ssa.Value {
	if lookup, ok := v.(*ssa.Lookup); ok && !x.testsIn(lookup.Parent()).tables[ir.LoadOf(lookup.X)] {
		return lookup.Index
	}
	return nil
}

// bounds says on which sides a number is limited.
type bounds uint8

const (
	below bounds = 1 << iota
	above
	both = below | above
)

// maxOperations bounds those between a number and its test. One that is computed in more steps is taken to be in range.
const maxOperations = 4

// boundsOf returns the sides on which the function, or the way in which it is computed, limits a number.
func (x *Index) boundsOf(v ssa.Value, depth int) bounds {
	if depth > maxOperations || v.Parent() == nil {
		return both
	}
	tested := x.testsIn(v.Parent())
	known := tested.compared[ir.LoadOf(v)]
	if tested.checked[v] {
		known = both
	}
	if ir.BasicInfo(v.Type())&types.IsUnsigned != 0 {
		known |= below
	}
	switch v := v.(type) {
	case *ssa.Convert:
		if ir.IsKind(v.X.Type(), types.Uint8) {
			return both
		}
		known |= x.boundsOf(v.X, depth+1)
	case *ssa.Phi:
		all := both
		for _, edge := range v.Edges {
			all &= x.boundsOf(edge, depth+1)
		}
		known |= all
	case *ssa.BinOp:
		switch v.Op {
		case token.AND, token.SHR:
			return both
		case token.REM:
			return known | above | x.boundsOf(v.X, depth+1)
		}
		known |= x.boundsOf(v.X, depth+1) & x.boundsOf(v.Y, depth+1)
	case *ssa.Call:
		return both // it is a length, or what a search has found; a parser can fail
	case *ssa.Extract:
		if call := ir.CallOf(v); call != nil && !parsesText(&call.Call) {
			return both
		}
	}
	if ir.IsKind(v.Type(), types.Uint8) {
		return both
	}
	return known
}

func parsesText(call *ssa.CallCommon) bool {
	return len(call.Args) > 0 && ir.IsKind(call.Args[0].Type(), types.String) && ir.ErrorIndex(call.Signature()) > 0
}

// IsDecoded reports whether v is a part of a variable, or an argument, and no call has yielded it.
// A client chooses the type of what is decoded from its request, and not of what is looked up for it.
func (x *Index) IsDecoded(v ssa.Value) bool {
	for {
		switch part := containerOf(v).(type) {
		case *ssa.FieldAddr:
			v = part.X
		case *ssa.Extract:
			v = part.Tuple
		case *ssa.TypeAssert:
			v = part.X
		case *ssa.Next:
			v = part.Iter
		case *ssa.Range:
			v = part.X
		case *ssa.Parameter:
			return !isObject(part)
		default:
			return ir.IsAlloc(part)
		}
	}
}
