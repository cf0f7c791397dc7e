package term

import (
	exact "go/constant"
	"go/token"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Table makes the terms of one run. Each that has no base and a name or a number exists once.
type Table struct {
	Count int // of the terms that it has made

	store *Store
	free  []Term // the rest of its last block

	truths    [2]*Term // the constants 0 and 1
	constants map[int64]*Term
	indices   map[int64]*Term
	globals   map[string]*Term
	opaque    map[string]*Term
}

// Symbol returns a new value of which nothing is known. It differs from every other term,
// but states merge as if symbols of one shape were the same.
func (tb *Table) Symbol(shape uint64) *Term {
	t := tb.blank()
	t.Kind, t.Shape, t.Root = Symbol, shape, t
	return t
}

// AnyIndex returns a new index that may equal any other.
func (tb *Table) AnyIndex() *Term { return tb.Symbol(2) }

// Pack returns the value of a call with these results: the only one, or else a tuple.
func (tb *Table) Pack(results []*Term) *Term {
	if len(results) == 1 {
		return results[0]
	}
	return tb.New(Term{Kind: Tuple, Parts: results})
}

// Constant returns the term for n.
func (tb *Table) Constant(n int64) *Term {
	made := func() *Term { return tb.New(Term{Kind: Constant, N: n, Shape: hash.Mix(1, uint64(n))}) }
	if n != 0 && n != 1 {
		return once(&tb.constants, n, made)
	}
	if tb.truths[n] == nil {
		tb.truths[n] = made()
	}
	return tb.truths[n]
}

// once returns the term under a key, and makes it if there is none. Most runs need few of the maps.
func once[K comparable](terms *map[K]*Term, key K, made func() *Term) *Term {
	t := (*terms)[key]
	if t == nil {
		if t = made(); *terms == nil {
			*terms = map[K]*Term{}
		}
		(*terms)[key] = t
	}
	return t
}

// Boolean returns the constant 1 for true, and 0 for false.
func (tb *Table) Boolean(b bool) *Term {
	if b {
		return tb.Constant(1)
	}
	return tb.Constant(0)
}

// Literal returns the term for a constant in the source. One that fits no int64, such as a float, is a new symbol each time.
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
		// A string is its hash, moved out of the way of the numbers that code compares with.
		t := tb.Constant(int64(hash.String(text)>>2) | 1<<61)
		t.Size = tb.Constant(int64(len(text)))
		return t
	case exact.Int:
		if n, ok := exact.Int64Val(c.Value); ok {
			return tb.Constant(n)
		}
	}
	return tb.Symbol(9)
}

// Opaque returns the one symbol that stands for a constant whose value is not
// followed, such as a float, so that x > 0.5 has the same answer when it is asked again.
func (tb *Table) Opaque(c *ssa.Const) *Term {
	text := c.String()
	return once(&tb.opaque, text, func() *Term {
		t := tb.Symbol(hash.String(text))
		t.Lasting = true
		return t
	})
}

// Global returns the address of the package-level variable with that full name.
func (tb *Table) Global(name string) *Term {
	return once(&tb.globals, name, func() *Term {
		t := tb.Symbol(hash.String(name))
		t.Place = &summary.Place{Root: summary.Global, Global: name}
		return t
	})
}

// LooseIndex returns the index that a variable stands for while it is known to be n. It may equal
// any other, because the first turn of a loop stands for them all. By convention -1 is "some element".
func (tb *Table) LooseIndex(n int64) *Term {
	return once(&tb.indices, n, tb.AnyIndex)
}

// LengthOf returns the term for len(t).
func (tb *Table) LengthOf(t *Term) *Term {
	switch {
	case t.Size != nil:
		return t.Size
	case t.IsZero():
		return t
	}
	return t.Derive(Length, nil, nil, 0)
}

// Not returns the term for !t.
func (tb *Table) Not(t *Term) *Term { return tb.Compare(token.EQL, t, tb.Constant(0)) }

// mirrored gives the operator that means the same with its operands swapped.
var mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR,
	token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

// Compare returns the term for "x op y", which is a constant if the terms alone decide it. A constant
// operand goes to the right. Two other operands get one of the forms x == y and x < y, or its negation,
// so that a path which has taken a < b knows b > a and !(a >= b).
func (tb *Table) Compare(op token.Token, x, y *Term) *Term {
	if x.Kind == Constant && y.Kind != Constant {
		x, y, op = y, x, mirrored[op]
	}
	if y.Kind == Constant {
		if x.Kind == Constant {
			return tb.Boolean(summary.Satisfying(op, y.N).Has(x.N))
		}
		return tb.New(Term{Kind: Operation, Op: op, Base: x, Index: y, Shape: hash.Mix(x.Shape, y.Shape+uint64(op))})
	}
	if x.Kind == Box && y.Kind == Box {
		if ir.AreOtherTypes(x.Dynamic, y.Dynamic) {
			return tb.Boolean(op == token.NEQ)
		}
		return tb.Compare(op, x.Base, y.Base)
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
