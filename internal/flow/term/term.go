package term

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// IsTest reports whether t compares a value with a constant. What is learnt of
// such a term is recorded for the value.
func (t *Term) IsTest() bool {
	return t.Kind == Operation && ir.IsComparison(t.Op) && t.Index.Kind == Constant
}

// Tested returns the value that t tests, or t if it is no test.
func (t *Term) Tested() *Term {
	for t.IsTest() {
		t = t.Base
	}
	return t
}

// An Correlation lists the combinations that the results of one call can take.
type Correlation struct {
	Results []*Term
	Guards  []summary.Guard
}

// TestsAcquire reports whether t tests only a result of the tracked acquire. Every key says where those are.
func (t *Term) TestsAcquire() bool { return t.Tested().FromAcquire }

type Kind uint8

const (
	Constant  Kind = iota // n; 0 is also nil and every zero struct
	Symbol                // a value of which only facts are known
	Deref                 // what base pointed to before this function wrote there
	Field                 // base.step
	Element               // base[index]
	FieldAddr             // &base.step
	ElemAddr              // &base[index]
	Aggregate             // base with entries replaced
	View                  // a slice of base; n is 1 if it starts at an offset
	Box                   // an interface value that holds base, of type dynamic
	Wrap                  // an interface value or closure from elsewhere that holds base
	Closure               // fn with parts bound
	Tuple                 // parts
	Union                 // any one of parts; made only while logging
	Operation             // base op index
	Length                // len(base)
	HasType               // whether base's dynamic type is dynamic
)

// A Term is a symbolic value. Terms are immutable, apart from caches, and
// belong to one run. Deriving the same field, element or operation twice from
// one term gives the same pointer, so an access path is compared with ==.
type Term struct {
	N       int64
	Op      token.Token
	Base    *Term
	Index   *Term
	Step    *summary.Step
	Entries []Entry
	Parts   []*Term
	Fn      *ssa.Function
	Dynamic types.Type
	Size    *Term // the length, where it is known by construction

	Root  *Term  // the symbol that an access path starts at
	Shape uint64 // equal for terms that differ only in indices and in which execution made them
	Depth int    // fields and elements since root
	Kind  Kind

	// These describe symbols.
	Local       bool           // it points to an object that was made on this path
	FromAcquire bool           // it is a result of the tracked acquire
	WasZero     bool           // it was zero until a call that may have assigned it
	Lasting     bool           // it stands for a constant, so any part of a path can come by it
	Assumed     assumption.Set // the guesses on which what is known of it rests
	Origin      ssa.Value
	Place       *summary.Place // for a parameter, captured variable or global
	Correlation *Correlation   // if it is a result that says something of the others
	Carried     *Term          // the handle of which it is a carrier
	TypeName    string         // the dynamic type, from a summary

	Type         types.Type // of the first SSA value that had it, if any did
	Derived      []*Term
	cut          *Term  // stands for it as a base, if its path is recursive
	TestedBefore bool   // a branch tested it just before the acquire
	Live         uint32 // the last collection that reached it
	Watched      uint32 // the last key that a tracked value put it in
	Searched     uint32 // the last search for the handle that came by it
}

// An Entry is one field or element of an aggregate.
type Entry struct {
	Step  *summary.Step
	Index *Term
	Value *Term
}

func (e Entry) IsAtUnknownIndex() bool { return e.Index != nil && e.Index.Kind != Constant }

var (
	DerefStep   = &summary.Step{Kind: summary.Deref}
	ElementStep = &summary.Step{Kind: summary.Element}
	KeyStep     = &summary.Step{Kind: summary.Element, Name: "key"}
)

func NewSymbol(shape uint64) *Term {
	t := &Term{Kind: Symbol, Shape: shape}
	t.Root = t
	return t
}

// Derive returns the one term of that kind, step and index on t.
func (t *Term) Derive(kind Kind, step *summary.Step, index *Term, op token.Token) *Term {
	name := ""
	if step != nil {
		name = step.Name
	}
	for _, d := range t.Derived {
		if d.Kind == kind && d.Index == index && d.Op == op && d.Name() == name {
			if step != nil && d.Step.Var() == nil && step.Var() != nil {
				d.Step = step
			}
			return d
		}
	}
	if (kind == Deref || kind == Operation) && t.isRecursive() {
		// A walk along a list or tree starts afresh, so that loops converge.
		t.cut = cmp.Or(t.cut, NewSymbol(hash.Mix(13, hash.String(t.Name()))))
		return t.cut.Derive(kind, step, index, op)
	}
	d := &Term{Kind: kind, Base: t, Step: step, Index: index, Op: op, Root: t.Root, Depth: t.Depth}
	d.Shape = hash.Mix(hash.Mix(t.Shape, uint64(kind)), hash.String(name))
	switch kind {
	case Field, Element, FieldAddr, ElemAddr:
		if d.Depth++; kind == Field && step.Var() != nil {
			d.Type = step.Var().Type()
		}
	case Operation:
		d.Shape = hash.Mix(d.Shape, index.Shape+uint64(op))
	}
	t.Derived = append(t.Derived, d)
	return d
}

// isRecursive reports whether t's path has come round to a field that it has been through, or is very long.
func (t *Term) isRecursive() bool {
	const maxLinks = 20
	links := 0
	for above := t.Base; above != nil && (above.IsPath() || above.Kind == Operation); above = above.Base {
		if links++; links > maxLinks || t.Kind == Field && above.Kind == Field && t.Step.Var() != nil && above.Step.Var() == t.Step.Var() {
			return true
		}
	}
	return false
}

func (t *Term) Name() string {
	if t.Step == nil {
		return ""
	}
	return t.Step.Name
}

func (t *Term) IsZero() bool { return t.Kind == Constant && t.N == 0 }

func (t *Term) IsString() bool { return t.Type != nil && ir.BasicInfo(t.Type)&types.IsString != 0 }

func (t *Term) IsAddress() bool { return t.Kind == FieldAddr || t.Kind == ElemAddr }

// IsPath reports whether t is derived from its base by one step of an access path.
func (t *Term) IsPath() bool { return t.Kind >= Deref && t.Kind <= ElemAddr }

// Unbox strips the conversions that keep a value's identity.
func (t *Term) Unbox() *Term {
	for t.Kind == Box || t.Kind == View {
		t = t.Base
	}
	return t
}

// Identity returns the value that t stands for as a handle: the address of an
// embedded field or of a first element is that of the whole, and a struct whose
// fields were assigned is still the same struct.
func (t *Term) Identity() *Term {
	for {
		switch {
		case t.Kind == Box, t.Kind == View, t.Kind == Aggregate && t.Base.Kind != Constant,
			t.Kind == FieldAddr && t.Step.Embedded, t.Kind == ElemAddr && t.Index.IsZero():
			t = t.Base
		default:
			return t
		}
	}
}

// Object returns the pointer to the whole object that t points into.
func (t *Term) Object() *Term {
	for t.IsAddress() || t.Kind == View || t.Kind == Box {
		t = t.Base
	}
	return t
}

// DerivesFrom reports whether t is ancestor, or an access path from it.
func (t *Term) DerivesFrom(ancestor *Term) bool {
	for ; t != ancestor; t = t.Base {
		if !t.IsPath() && t.Kind != View {
			return false
		}
	}
	return true
}

// LastField returns the name of the last field on t's path, or of the global it starts at.
func (t *Term) LastField() string {
	for t = t.Unbox(); t.IsPath(); t = t.Base.Unbox() {
		if t.Kind == Field || t.Kind == FieldAddr {
			return t.Step.Name
		}
	}
	if t.Place != nil {
		return t.Place.Global
	}
	return ""
}

// AppendSteps appends the access path from t's root to an empty list.
func (t *Term) AppendSteps(path []summary.Step) []summary.Step {
	for t = t.Unbox(); t.IsPath(); t = t.Base.Unbox() {
		path = append(path, *t.Step)
		if t.IsAddress() && !t.Base.Unbox().IsAddress() {
			path = append(path, *DerefStep)
		}
	}
	slices.Reverse(path)
	return path
}

// Rooted reports whether t is a parameter, captured variable or global, or a path from one.
func (t *Term) Rooted() bool {
	t = t.Unbox()
	return (t.Kind == Symbol || t.IsPath()) && t.Root != nil && t.Root.Place != nil
}

// ToPlace names t as a caller would, if it is rooted.
func (t *Term) ToPlace() (summary.Place, bool) {
	if !t.Rooted() {
		return summary.Place{}, false
	}
	t = t.Unbox()
	place := *t.Root.Place
	if t.IsPath() {
		place.Path, place.Address = t.AppendSteps(make([]summary.Step, 0, 2*t.Depth+1)), t.IsAddress()
	}
	return place, true
}

// Alike reports whether a and b are the same path but for indices, or the
// results of calls of the same function.
func Alike(a, b *Term) bool {
	a, b = a.Identity(), b.Identity()
	switch {
	case a == b:
		return true
	case a.Kind != b.Kind:
		return false
	case a.IsPath():
		return a.Name() == b.Name() && Alike(a.Base, b.Base)
	}
	return a.Kind == Symbol && !a.Local && !b.Local && sameSource(a.Origin, b.Origin)
}

func sameSource(a, b ssa.Value) bool {
	x, ok := a.(*ssa.Call)
	y, ok2 := b.(*ssa.Call)
	if !ok || !ok2 {
		return false
	}
	if x.Call.IsInvoke() {
		return y.Call.IsInvoke() && x.Call.Method.Name() == y.Call.Method.Name()
	}
	return x.Call.Value == y.Call.Value
}
