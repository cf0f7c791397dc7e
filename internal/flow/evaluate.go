package flow

import (
	exact "go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// value returns the term that v has in the top frame.
func (r *run) value(s *state, v ssa.Value) *term {
	switch v := v.(type) {
	case *ssa.Const:
		return r.literal(v)
	case *ssa.Global:
		return r.global(globalName(v))
	case *ssa.Function:
		return &term{kind: closure, fn: v, shape: hashString(v.Name())}
	}
	if t := s.top().lookup(v); t != nil {
		return t
	}
	if t := r.client.Earlier(s, v); t != nil {
		return t
	}
	return r.fresh(s, v)
}

func (r *run) values(s *state, vs []ssa.Value) []*term {
	terms := make([]*term, len(vs))
	for i, v := range vs {
		terms[i] = r.value(s, v)
	}
	return terms
}

func (r *run) literal(c *ssa.Const) *term {
	if c.Value == nil {
		return r.constant(0)
	}
	switch c.Value.Kind() {
	case exact.Bool:
		return r.boolean(exact.BoolVal(c.Value))
	case exact.String:
		text := exact.StringVal(c.Value)
		if text == "" {
			return r.constant(0)
		}
		t := r.constant(int64(hashString(text)>>2) | 1<<61)
		t.size = r.constant(int64(len(text)))
		return t
	case exact.Int:
		if n, ok := exact.Int64Val(c.Value); ok {
			return r.constant(n)
		}
	}
	return newSymbol(9)
}

// evaluate returns the value of an instruction that is not a call.
func (r *run) evaluate(s *state, v ssa.Value) *term {
	switch v := v.(type) {
	case *ssa.Alloc:
		return r.allocate(s, v)
	case *ssa.MakeMap, *ssa.MakeChan:
		return r.allocate(s, v)
	case *ssa.MakeSlice:
		t := r.allocate(s, v)
		t.size = r.value(s, v.Len)
		return t
	case *ssa.MakeClosure:
		fn := v.Fn.(*ssa.Function)
		return &term{kind: closure, fn: fn, parts: r.values(s, v.Bindings), shape: hashString(fn.Name())}
	case *ssa.MakeInterface:
		x := r.value(s, v.X)
		if isTypeParam(v.X.Type()) {
			return x
		}
		if x.kind == closure && r.goal.isOwed() && s.ob.count > 0 && r.pkg.onlyBorrows(v.Type()) && r.MayRelease(s, x) {
			s.ob.unknown = "a function that releases it is used as an interface value"
		}
		return &term{kind: box, base: x, dynamic: v.X.Type(), shape: s.top().body.info(v).id}
	case *ssa.ChangeInterface, *ssa.ChangeType, *ssa.MultiConvert, *ssa.SliceToArrayPointer, *ssa.Range:
		var operands [1]*ssa.Value
		return r.value(s, *v.(ssa.Instruction).Operands(operands[:0])[0])
	case *ssa.Convert:
		if isKind(v.Type(), types.UnsafePointer) && types.IsInterface(pointee(v.X.Type())) && !isTypeParam(pointee(v.X.Type())) {
			// The words of an interface value are taken apart, and cannot be followed.
			r.lend(s, r.load(s, r.value(s, v.X)), loan{call: v})
		}
		if (basicInfo(v.Type())|basicInfo(v.X.Type()))&(types.IsString|types.IsFloat|types.IsComplex) == 0 {
			return r.value(s, v.X)
		}
	case *ssa.Extract:
		if t := r.value(s, v.Tuple); t.kind == tuple {
			return t.parts[v.Index]
		}
	case *ssa.UnOp:
		return r.unary(s, v)
	case *ssa.BinOp:
		return r.binary(s, v)
	case *ssa.TypeAssert:
		return r.assert(s, v)
	default:
		return r.selection(s, v)
	}
	return r.fresh(s, v)
}

func (r *run) allocate(s *state, v ssa.Value) *term {
	t := s.newObject(s.top().body.info(v).id, r.constant(0))
	t.origin = v
	return t
}

// selection returns the value of an instruction that selects a part of another.
func (r *run) selection(s *state, v ssa.Value) *term {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		if r.pkg.isUpcast(v) {
			return r.value(s, v.X)
		}
		return addressOf(r.value(s, v.X), r.pkg.fieldStep(v.X.Type(), v.Field), nil)
	case *ssa.Field:
		return r.project(s, r.value(s, v.X), r.pkg.fieldStep(v.X.Type(), v.Field), nil)
	case *ssa.IndexAddr:
		x := r.value(s, v.X)
		return addressOf(x, elementStep, r.index(s, x, v.Index))
	case *ssa.Index:
		if x := r.value(s, v.X); basicInfo(v.X.Type())&types.IsString == 0 {
			return r.project(s, x, elementStep, r.index(s, x, v.Index))
		}
	case *ssa.Slice:
		return r.slice(s, v)
	case *ssa.Lookup:
		m := r.value(s, v.X)
		if m.kind == constant {
			m = r.fresh(s, v)
		}
		t := r.load(s, addressOf(m, elementStep, r.value(s, v.Index).unbox()))
		if t.kind == constant {
			t = r.fresh(s, v) // callees add to maps unseen
		}
		switch {
		case !v.CommaOk:
			return t
		case s.reaches(t):
			return pack([]*term{t, r.boolean(true)})
		}
		return pack([]*term{t, r.fresh(s, v)})
	case *ssa.Next:
		if m := r.value(s, v.Iter); !v.IsString && m.kind != constant {
			index := anyIndex()
			parts := []*term{r.fresh(s, v), r.load(s, addressOf(m, keyStep, index)), r.load(s, addressOf(m, elementStep, index))}
			for i, part := range parts {
				if part.kind == constant {
					parts[i] = r.fresh(s, v)
				}
			}
			return pack(parts)
		}
	}
	return r.fresh(s, v)
}

// index returns the term for an index into container. It is a constant only if
// the source says so: a loop variable stands for every index.
func (r *run) index(s *state, container *term, v ssa.Value) *term {
	t := r.value(s, v)
	if _, literal := v.(*ssa.Const); t.kind == constant && (!literal || container.kind == view && container.n != 0) {
		return r.looseIndex(t.n)
	}
	return t
}

func (r *run) slice(s *state, v *ssa.Slice) *term {
	x := r.value(s, v.X)
	if x.isZero() && v.High == nil {
		return x
	}
	if x.kind == constant || basicInfo(v.Type())&types.IsString != 0 {
		return r.fresh(s, v)
	}
	t := &term{kind: view, base: x.unbox(), shape: x.shape}
	if v.Low != nil && !r.value(s, v.Low).isZero() || x.kind == view && x.n != 0 {
		t.n = 1
	}
	array, isArray := pointee(v.X.Type()).Underlying().(*types.Array)
	switch {
	case v.Low != nil:
	case v.High != nil:
		t.size = r.value(s, v.High)
	case isArray:
		t.size = r.constant(array.Len())
	default:
		t.size = r.lengthOf(x)
	}
	return t
}

func (r *run) unary(s *state, v *ssa.UnOp) *term {
	x := r.value(s, v.X)
	switch v.Op {
	case token.NOT:
		return r.not(x)
	case token.ARROW:
		r.receive(s, v, v.X)
	case token.MUL:
		if x.kind == constant {
			break
		}
		r.client.Accessed(s, v, x)
		t := r.load(s, x)
		if _, ok := v.X.(*ssa.Global); ok && isError(v.Type()) && t.kind == deref && !r.pkg.reassigned[v.X] {
			s.assume(t, summary.NonZero()) // a sentinel
		}
		return t
	}
	return r.fresh(s, v)
}
