package firstpass

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// readWrites lists what f assigns itself, or has another package assign. Filling in a new object does not count.
func (p *Pass) readWrites(f *Function) {
	w := writer{p, f.fn, &f.Writes}
	for instr := range ir.Instructions(f.fn) {
		switch instr := instr.(type) {
		case *ssa.Store:
			w.assign(instr.Addr, true)
		case *ssa.MapUpdate:
			w.assign(instr.Map, false)
		case ssa.CallInstruction:
			w.call(instr.Common())
		}
	}
}

// A writer adds to the writes of one function.
type writer struct {
	*Pass
	fn     *ssa.Function
	writes *summary.Writes
}

func (w writer) call(call *ssa.CallCommon) {
	if _, isBuiltin := call.Value.(*ssa.Builtin); isBuiltin {
		if fillsFirst(call) && ir.IsSlice(call.Args[0].Type()) && !ir.IsBytes(call.Args[0].Type()) {
			w.assign(call.Args[0], false)
		}
		return
	}
	c, sum := w.model.StaticCallee(call), w.imported(call)
	w.writes.AddGlobals(sum.Sets...)
	for i, arg := range operands(call) {
		// The callee knows it only as a pointer: rows.Scan(&s.count).
		switch address := ir.Bare(arg).(type) {
		case *ssa.FieldAddr, *ssa.Global:
			isOwnStruct := ir.IsStruct(ir.Pointee(address.Type())) && (i == 0 && call.Signature().Recv() != nil || c != nil && c.Fn != nil)
			if !isOwnStruct && !has(sum.Spares, i) && (c == nil || !c.Glue) {
				w.assign(address, true)
			}
		}
	}
}

// fillsFirst reports whether a call of a built-in function assigns the elements of its first argument.
func fillsFirst(call *ssa.CallCommon) bool {
	return ir.IsBuiltin(call, "copy") || ir.IsBuiltin(call, "clear") || ir.IsBuiltin(call, "delete")
}

// assign notes a write at an address, or if it is not whole, to some element of a slice or map.
func (w writer) assign(address ssa.Value, isWhole bool) {
	object := objectOf(address)
	if w.isNew(w.fn, object, nil) {
		return
	}
	if variable, ok := object.(*ssa.Global); ok && token.IsExported(variable.Name()) {
		w.writes.AddGlobals(ir.GlobalName(variable))
	}
	name, _ := ir.LocationName(address)
	if w.writes.Add(name); isWhole {
		w.addFields(ir.Pointee(address.Type()), 0)
	}
}

// maxNesting bounds the structs, one inside another, whose fields count as assigned with the whole.
const maxNesting = 2

// addFields adds those of a struct that the package can name.
func (w writer) addFields(t types.Type, depth int) {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok || depth == maxNesting {
		return
	}
	for field := range fields.Fields() {
		if field.Exported() || field.Pkg() == w.model.IR.SSA.Pkg {
			w.writes.Add(field.Name())
			w.addFields(field.Type(), depth+1)
		}
	}
}

// objectOf returns the pointer, slice or map of whose memory an address is a part.
func objectOf(address ssa.Value) ssa.Value {
	for {
		switch part := address.(type) {
		case *ssa.FieldAddr:
			address = part.X
		case *ssa.IndexAddr:
			address = part.X
		case *ssa.Slice:
			address = part.X
		default:
			return address
		}
	}
}

// isNew reports whether v is nil, or refers to an object that was made during the call of fn. path has the values on the way to v.
func (p *Pass) isNew(fn *ssa.Function, v ssa.Value, path []ssa.Value) bool {
	const maxPath = 6 // the values between an object's making and its use; one that comes from further counts as old
	if slices.Contains(path, v) || len(path) == maxPath {
		return len(path) < maxPath
	}
	family := p.model.IR.Family(fn)
	var sources []ssa.Value
	switch v := family.Variable(objectOf(v)).(type) {
	case *ssa.Const:
	case *ssa.Alloc, *ssa.MakeSlice, *ssa.MakeMap:
		return ir.IsWithin(v.Parent(), fn)
	case *ssa.Phi:
		sources = v.Edges
	case *ssa.UnOp:
		variable := family.Variable(v.X)
		if !ir.IsAlloc(variable) || !ir.IsWithin(variable.Parent(), fn) {
			return false
		}
		sources = family.Stores[variable]
	case *ssa.Extract:
		return ir.CallOf(v) != nil && p.makes(&ir.CallOf(v).Call, v.Index)
	case *ssa.Call:
		if !ir.IsBuiltin(&v.Call, "append") {
			return p.makes(&v.Call, 0)
		}
		sources = v.Call.Args[:1]
	default:
		return false
	}
	path = append(path, v)
	return !slices.ContainsFunc(sources, func(source ssa.Value) bool { return !p.isNew(fn, source, path) })
}

// A result is one of a function's.
type result struct {
	fn    *ssa.Function
	index int
}

// makes reports whether a result of a call is always nil or a new object.
func (p *Pass) makes(call *ssa.CallCommon, i int) bool {
	c := p.model.StaticCallee(call)
	if c == nil || c.Fn == nil {
		results := p.imported(call).Results
		return i < len(results) && results[i].Fresh
	}
	key := result{c.Fn, i}
	if _, known := p.makers[key]; !known {
		p.makers[key] = false // until it is known, for a call that leads back here
		p.makers[key] = !slices.ContainsFunc(ir.Returns(c.Fn), func(ret *ssa.Return) bool { return !p.isNew(c.Fn, ret.Results[i], nil) })
	}
	return p.makers[key]
}
