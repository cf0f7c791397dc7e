package ir

import "golang.org/x/tools/go/ssa"

// LocationName returns the name under which the field, element or global at address is tracked.
// Fields of one name share it, whatever their struct, and all elements have "".
func LocationName(address ssa.Value) (string, bool) {
	switch address := address.(type) {
	case *ssa.FieldAddr:
		return StructField(address.X.Type(), address.Field).Name(), true
	case *ssa.IndexAddr:
		return "", true
	case *ssa.Global:
		return GlobalName(address), true
	}
	return "", false
}

// GlobalName returns the name under which summaries know a variable: its package's path, a dot and its own name.
func GlobalName(g *ssa.Global) string { return g.Pkg.Pkg.Path() + "." + g.Name() }

// ValueName returns the name of the field or global that v is, points to or is an element of, or "".
// It is "mu" for &s.mu, and "conns" for s.conns[i].
func ValueName(v ssa.Value) string {
	for {
		switch inner := v.(type) {
		case *ssa.UnOp:
			v = inner.X
		case *ssa.IndexAddr:
			v = inner.X
		case *ssa.Field:
			return StructField(inner.X.Type(), inner.Field).Name()
		default:
			name, _ := LocationName(v)
			return name
		}
	}
}

// WholeOf returns the value of which v is a field or an element, at any depth.
func WholeOf(v ssa.Value) ssa.Value {
	for {
		switch part := v.(type) {
		case *ssa.UnOp:
			v = part.X
		case *ssa.FieldAddr:
			v = part.X
		case *ssa.Field:
			v = part.X
		case *ssa.IndexAddr:
			v = part.X
		default:
			return v
		}
	}
}

// baseOf returns the pointer to the object that a field is part of.
func baseOf(address ssa.Value) ssa.Value {
	if field, ok := address.(*ssa.FieldAddr); ok {
		return baseOf(field.X)
	}
	return address
}

// A Load is equal for one value, and for loads of the same variable or of fields with one name.
type Load struct {
	name  string
	from  ssa.Value
	value ssa.Value
}

// LoadOf returns the [Load] of v.
func LoadOf(v ssa.Value) Load {
	load, ok := v.(*ssa.UnOp)
	if !ok {
		return Load{value: v}
	}
	if name := ValueName(load); name != "" {
		return Load{name: name}
	}
	return Load{from: load.X}
}

// ConstantIndex returns i if address is &x[i] and i is a constant.
func ConstantIndex(address ssa.Value) (int64, bool) {
	if element, ok := address.(*ssa.IndexAddr); ok {
		if index, ok := element.Index.(*ssa.Const); ok && index.Value != nil {
			return index.Int64(), true
		}
	}
	return 0, false
}

// Indexed returns the container of which instr visits some element, or nil.
func Indexed(instr ssa.Instruction) ssa.Value {
	switch instr := instr.(type) {
	case *ssa.IndexAddr:
		return instr.X
	case *ssa.Index:
		return instr.X
	case *ssa.Lookup:
		return instr.X
	case *ssa.Next:
		return instr.Iter
	}
	return nil
}
