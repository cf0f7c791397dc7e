package term

import (
	exact "go/constant"
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Table makes the terms of one run that have no base, so that each exists once.
type Table struct {
	constants map[int64]*Term
	indices   map[int64]*Term
	globals   map[string]*Term
	opaque    map[string]*Term
}

// NewTable returns an empty one.
func NewTable() *Table {
	return &Table{constants: map[int64]*Term{}, indices: map[int64]*Term{}, globals: map[string]*Term{}}
}

func (tb *Table) Literal(c *ssa.Const) *Term {
	if c.Value == nil {
		return tb.Constant(0)
	}
	switch c.Value.Kind() {
	case exact.Bool:
		return tb.Boolean(exact.BoolVal(c.Value))
	case exact.String:
		text := exact.StringVal(c.Value)
		if text == "" {
			return tb.Constant(0)
		}
		t := tb.Constant(int64(hash.String(text)>>2) | 1<<61)
		t.Size = tb.Constant(int64(len(text)))
		return t
	case exact.Int:
		if n, ok := exact.Int64Val(c.Value); ok {
			return tb.Constant(n)
		}
	}
	return NewSymbol(9)
}

var mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR,
	token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

// Compare returns the term for "x op y".
func (tb *Table) Compare(op token.Token, x, y *Term) *Term {
	if x.Kind == Constant && y.Kind != Constant {
		x, y, op = y, x, mirrored[op]
	}
	if y.Kind == Constant {
		if x.Kind == Constant {
			return tb.Boolean(summary.Satisfying(op, y.N).Has(x.N))
		}
		return &Term{Kind: Operation, Op: op, Base: x, Index: y, Shape: hash.Mix(x.Shape, y.Shape+uint64(op))}
	}
	if x.Kind == Box && y.Kind == Box {
		x, y = x.Base, y.Base
		return tb.Compare(op, x, y)
	}
	switch op {
	case token.NEQ, token.GEQ, token.LEQ:
		return tb.Not(tb.Compare(ir.Negated[op], x, y))
	case token.GTR:
		return tb.Compare(token.LSS, y, x)
	}
	switch {
	case x == y:
		return tb.Boolean(op == token.EQL)
	case op == token.EQL && Distinct(x.Unbox(), y.Unbox()):
		return tb.Boolean(false)
	case op == token.EQL && x.Shape > y.Shape:
		x, y = y, x
	}
	return x.Derive(Operation, nil, y, op)
}

// Distinct reports whether x and y cannot be the same object.
func Distinct(x, y *Term) bool {
	return x != y && (x.Local && (y.Local || y.Rooted()) || y.Local && x.Rooted())
}

func (tb *Table) Not(t *Term) *Term { return tb.Compare(token.EQL, t, tb.Constant(0)) }

func (tb *Table) Boolean(b bool) *Term {
	if b {
		return tb.Constant(1)
	}
	return tb.Constant(0)
}

func (tb *Table) Constant(n int64) *Term {
	t := tb.constants[n]
	if t == nil {
		t = &Term{Kind: Constant, N: n, Shape: hash.Mix(1, uint64(n))}
		tb.constants[n] = t
	}
	return t
}

func (tb *Table) LengthOf(t *Term) *Term {
	switch {
	case t.Size != nil:
		return t.Size
	case t.IsZero():
		return t
	}
	return t.Derive(Length, nil, nil, 0)
}

// LooseIndex returns the index that a variable stands for while it is known to be n.
func (tb *Table) LooseIndex(n int64) *Term {
	if tb.indices[n] == nil {
		tb.indices[n] = AnyIndex()
	}
	return tb.indices[n]
}

func (tb *Table) Global(name string) *Term {
	t := tb.globals[name]
	if t == nil {
		t = NewSymbol(hash.String(name))
		t.Place = &summary.Place{Root: summary.Global, Global: name}
		tb.globals[name] = t
	}
	return t
}

// Opaque returns the one symbol that stands for a constant whose value is not followed, such as a float.
func (tb *Table) Opaque(c *ssa.Const) *Term {
	text := c.String()
	if tb.opaque[text] == nil {
		if tb.opaque == nil {
			tb.opaque = map[string]*Term{}
		}
		tb.opaque[text] = NewSymbol(hash.String(text))
		tb.opaque[text].Lasting = true
	}
	return tb.opaque[text]
}
