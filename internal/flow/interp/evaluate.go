package interp

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
)

// value returns the term that v has in the top frame.
func (m *Machine) value(s *state.State, v ssa.Value) *term.Term {
	switch v := v.(type) {
	case *ssa.Const:
		return m.Terms.Literal(v)
	case *ssa.Global:
		return m.Terms.Global(ir.GlobalName(v))
	case *ssa.Function:
		return m.Terms.New(term.Term{Kind: term.Closure, Fn: v, Shape: hash.String(v.Name())})
	}
	if t := s.Top().Lookup(v); t != nil {
		return t
	}
	if t := m.Client.Earlier(s, v); t != nil {
		return t
	}
	return m.Fresh(s, v)
}

// Values returns the terms that vs have in the top frame. One that the run has not set is asked of the client, or else is unknown.
func (m *Machine) Values(s *state.State, vs []ssa.Value) []*term.Term {
	terms := make([]*term.Term, len(vs))
	for i, v := range vs {
		terms[i] = m.value(s, v)
	}
	return terms
}

// Evaluate returns the value of an instruction that is not a call, and leaves it to the caller to put it in a register.
// It has the instruction's effects on s, as for a receive, and queues the path on which an assertion fails.
func (m *Machine) Evaluate(s *state.State, v ssa.Value) *term.Term {
	switch v := v.(type) {
	case *ssa.Alloc:
		return m.allocate(s, v)
	case *ssa.MakeMap, *ssa.MakeChan:
		return m.allocate(s, v)
	case *ssa.MakeSlice:
		t := m.allocate(s, v)
		t.Size = m.value(s, v.Len)
		return t
	case *ssa.MakeClosure:
		fn := v.Fn.(*ssa.Function)
		return m.Terms.New(term.Term{Kind: term.Closure, Fn: fn, Parts: m.Values(s, v.Bindings), Shape: hash.String(fn.Name())})
	case *ssa.MakeInterface:
		x := m.value(s, v.X)
		if ir.IsTypeParam(v.X.Type()) {
			return x
		}
		isOwedClosure := x.Kind == term.Closure && owes(m.Run, s)
		if isOwedClosure && m.Model.OnlyBorrows(v.Type()) && m.Effects.MayRelease(s, x) {
			s.Ob.Unknown = "a function that releases it is used as an interface value"
		}
		return m.Terms.New(term.Term{Kind: term.Box, Base: x, Dynamic: v.X.Type(), Shape: s.Top().Body.Info(v).ID})
	case *ssa.ChangeInterface, *ssa.ChangeType, *ssa.MultiConvert, *ssa.SliceToArrayPointer, *ssa.Range:
		var operands [1]*ssa.Value
		return m.value(s, *v.(ssa.Instruction).Operands(operands[:0])[0])
	case *ssa.Convert:
		if ir.IsKind(v.Type(), types.UnsafePointer) && types.IsInterface(ir.Pointee(v.X.Type())) && !ir.IsTypeParam(ir.Pointee(v.X.Type())) {
			// The words of an interface value are taken apart, and cannot be followed.
			m.Effects.Lend(s, m.Heap.Load(s, m.value(s, v.X)), state.Loan{Call: v})
		}
		if (ir.BasicInfo(v.Type())|ir.BasicInfo(v.X.Type()))&(types.IsString|types.IsFloat|types.IsComplex) == 0 {
			return m.convert(s, v)
		}
		m.readsView(s, v, m.value(s, v.X))
	case *ssa.Extract:
		if t := m.value(s, v.Tuple); t.Kind == term.Tuple {
			return t.Parts[v.Index]
		}
	case *ssa.UnOp:
		return m.unary(s, v)
	case *ssa.BinOp:
		return m.binary(s, v)
	case *ssa.TypeAssert:
		return m.assert(s, v)
	default:
		return m.selection(s, v)
	}
	return m.Fresh(s, v)
}

func (m *Machine) allocate(s *state.State, v ssa.Value) *term.Term {
	t := s.NewObject(s.Top().Body.Info(v).ID, m.Terms.Constant(0))
	t.Origin = v
	return t
}

// selection returns the value of an instruction that selects a part of another.
func (m *Machine) selection(s *state.State, v ssa.Value) *term.Term {
	switch v := v.(type) {
	case *ssa.FieldAddr:
		if m.IR.IsUpcast(v) {
			return m.value(s, v.X)
		}
		return term.AddressOf(m.value(s, v.X), m.IR.FieldStep(v.X.Type(), v.Field), nil)
	case *ssa.Field:
		return m.Heap.Project(s, m.value(s, v.X), m.IR.FieldStep(v.X.Type(), v.Field), nil)
	case *ssa.IndexAddr:
		x := m.value(s, v.X)
		return term.AddressOf(x, term.ElementStep, m.index(s, x, v.Index))
	case *ssa.Index:
		if x := m.value(s, v.X); ir.BasicInfo(v.X.Type())&types.IsString == 0 {
			return m.Heap.Project(s, x, term.ElementStep, m.index(s, x, v.Index))
		}
	case *ssa.Slice:
		return m.slice(s, v)
	case *ssa.Lookup:
		table := m.value(s, v.X)
		if table.Kind == term.Constant {
			table = m.Fresh(s, v)
		}
		t := m.Heap.Load(s, term.AddressOf(table, term.ElementStep, m.value(s, v.Index).Unbox()))
		if t.Kind == term.Constant {
			t = m.Fresh(s, v) // callees add to maps unseen
		}
		switch {
		case !v.CommaOk:
			return t
		case s.Reaches(t):
			m.Assume(s, assumption.LookupSucceeds)
			return m.Terms.Pack([]*term.Term{t, m.Terms.Boolean(true)})
		}
		return m.Terms.Pack([]*term.Term{t, m.Fresh(s, v)})
	case *ssa.Next:
		if table := m.value(s, v.Iter); !v.IsString && table.Kind != term.Constant {
			index := m.Terms.AnyIndex()
			load := func(step *summary.Step) *term.Term { return m.Heap.Load(s, term.AddressOf(table, step, index)) }
			parts := []*term.Term{m.Fresh(s, v), load(term.KeyStep), load(term.ElementStep)}
			for i, part := range parts {
				if part.Kind == term.Constant {
					parts[i] = m.Fresh(s, v)
				}
			}
			return m.Terms.Pack(parts)
		}
	}
	return m.Fresh(s, v)
}

// index returns the term for an index into container. It is a constant only if
// the source says so: a loop variable stands for every index.
func (m *Machine) index(s *state.State, container *term.Term, v ssa.Value) *term.Term {
	t := m.value(s, v)
	if _, literal := v.(*ssa.Const); t.Kind == term.Constant && (!literal || isShifted(container)) {
		return m.Terms.LooseIndex(t.N)
	}
	return t
}

// isShifted reports whether t is a slice such as all[1:], whose indices are not those of what it views.
func isShifted(t *term.Term) bool { return t.Kind == term.View && t.N != 0 }

func (m *Machine) slice(s *state.State, v *ssa.Slice) *term.Term {
	x := m.value(s, v.X)
	if x.IsZero() && v.High == nil {
		return x
	}
	if x.Kind == term.Constant || ir.BasicInfo(v.Type())&types.IsString != 0 {
		return m.Fresh(s, v)
	}
	t := m.Terms.New(term.Term{Kind: term.View, Base: x.Unbox(), Shape: x.Shape})
	if v.Low != nil && !m.value(s, v.Low).IsZero() || isShifted(x) {
		t.N = 1
	}
	array, isArray := ir.Pointee(v.X.Type()).Underlying().(*types.Array)
	switch {
	case v.Low != nil:
	case v.High != nil:
		t.Size = m.value(s, v.High)
	case isArray:
		t.Size = m.Terms.Constant(array.Len())
	default:
		t.Size = m.Terms.LengthOf(x)
	}
	return t
}

func (m *Machine) unary(s *state.State, v *ssa.UnOp) *term.Term {
	x := m.value(s, v.X)
	switch v.Op {
	case token.NOT:
		return m.Terms.Not(x)
	case token.ARROW:
		m.receive(s, v, v.X)
		if sent := m.takeSent(s, v.X); sent != nil && v.CommaOk {
			return m.Terms.Pack([]*term.Term{sent, m.Terms.Boolean(true)})
		} else if sent != nil {
			return sent
		}
		if v.CommaOk && ir.IsClock(v.X) {
			return m.Terms.Pack([]*term.Term{m.Fresh(s, v), m.Terms.Boolean(true)})
		}
	case token.MUL:
		if x.Kind == term.Constant {
			break
		}
		m.Client.Accessed(s, v, x)
		t := m.Heap.Load(s, x)
		if variable, ok := v.X.(*ssa.Global); ok && t.Kind == term.Deref && m.Model.IsSentinel(variable) {
			s.Constrain(t, summary.NonZero())
		}
		return t
	}
	return m.Fresh(s, v)
}
