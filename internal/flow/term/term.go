package term

import (
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/assumption"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// A Kind says how a [Term] was made, and so which of its fields count.
type Kind uint8

// The kinds. Those from Deref to ElemAddr are the steps of an access path.
const (
	Constant  Kind = iota // N; 0 is also nil, false, "" and every zero struct
	Symbol                // a value that is known only by the constraints on it
	Deref                 // what Base pointed to before this function wrote there
	Field                 // Base.Step
	Element               // Base[Index]
	FieldAddr             // &Base.Step
	ElemAddr              // &Base[Index]
	Aggregate             // the struct or array Base, with Entries replaced
	View                  // a slice of Base; N is 1 if it starts at an offset
	Box                   // an interface value that holds Base, of type Dynamic
	Wrap                  // an interface value or closure from a callee that holds Base, as Step describes
	Closure               // Fn with Parts bound
	Tuple                 // Parts
	Union                 // any one of Parts; made only in a run that follows every input
	Operation             // Base Op Index
	Length                // len(Base)
	HasType               // whether Base has the dynamic type that Step names; see also [Signalled]
)

// A Term is a symbolic value. Deriving the same field, element or operation twice
// from one term gives the same pointer, so an access path is compared with ==.
type Term struct {
	// Kind says what these mean.
	N       int64
	Op      token.Token
	Base    *Term
	Index   *Term
	Step    *summary.Step
	Entries []Entry // in the order in which they were last written
	Parts   []*Term
	Fn      *ssa.Function
	Dynamic types.Type
	Size    *Term // the length, where it is known by construction

	Root  *Term  // the symbol that a derived term starts at, or nil; a symbol is its own
	Shape uint64 // equal for terms that differ only in indices and in which execution made them
	Depth int    // fields and elements since Root
	Kind  Kind

	// These describe symbols.
	Local       bool           // it points to an object that was made on this path
	FromAcquire bool           // it is a result of the acquire that the run follows
	WasZero     bool           // it was zero until a call that may have assigned it
	Lasting     bool           // it stands for a constant, so any part of a path can come by it
	Assumed     assumption.Set // the guesses on which what is known of it rests
	Origin      ssa.Value      // the value that made it, or nil
	Place       *summary.Place // for a parameter, captured variable or global
	Correlation *Correlation   // if it is a result that says something of the others
	Carried     *Term          // the handle that can be got out of it again, as a span out of a context
	Inside      *Term          // the C object whose own memory it points to
	CutFrom     *Term          // the recursive path that it stands for
	TypeName    string         // the dynamic type, from a summary

	// These are caches and marks. All the paths of a run share them.
	Type         types.Type // of its field, or of the first SSA value that had it, or nil
	Derived      []*Term    // what [Term.Derive] has made of it
	cut          *Term      // stands for it as a base, if its path is recursive
	table        *Table     // that made it
	HasCell      bool       // some path has written what it refers to
	IsBound      bool       // some path has had a constraint on it
	IsDescriptor bool       // it is a number that is passed on as a descriptor is
	TestedBefore bool       // a branch tested it just before the acquire
	Live         uint32     // the last collection that reached it
	Watched      uint32     // the last collection after which it was a tracked value in a merge key
	Searched     uint32     // the last search for the handle that came by it
}

// An Entry is one field or element of an aggregate.
type Entry struct {
	Step  *summary.Step
	Index *Term // nil for a field
	Value *Term
}

// IsAtUnknownIndex reports whether e is an element that may be at any index, as after xs[i] = v.
func (e Entry) IsAtUnknownIndex() bool { return e.Index != nil && e.Index.Kind != Constant }

// A Correlation lists the combinations that the results of one call can take.
// It is why a test of err says something of f in "f, err := open()".
type Correlation struct {
	Results []*Term
	Guards  []summary.Guard // one of them holds; each condition is on the result at its index
}

// Name returns the name of t's last step, which is "" for an element, an indirection or no step.
func (t *Term) Name() string {
	if t.Step == nil {
		return ""
	}
	return t.Step.Name
}

// OriginType returns the type of the SSA value that made t, or the invalid type if none did.
func (t *Term) OriginType() types.Type {
	if t.Origin == nil {
		return types.Typ[types.Invalid]
	}
	return t.Origin.Type()
}

// IsZero reports whether t is the constant 0: nil, false, "" or a zero struct.
func (t *Term) IsZero() bool { return t.Kind == Constant && t.N == 0 }

// IsString reports whether t is known to have a string type.
func (t *Term) IsString() bool { return t.Type != nil && ir.BasicInfo(t.Type)&types.IsString != 0 }

// IsAddress reports whether t is the address of a field or element.
func (t *Term) IsAddress() bool { return t.Kind == FieldAddr || t.Kind == ElemAddr }

// IsPath reports whether t is derived from its base by one step of an access path.
func (t *Term) IsPath() bool { return t.Kind >= Deref && t.Kind <= ElemAddr }

// IsSealed reports whether the wrap t can neither release nor give out what it holds.
func (t *Term) IsSealed() bool { return t.Step.Sealed }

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

// TestsAcquire reports whether t is, or tests only, a result of the acquire that the run follows.
// States that differ on one are never merged, so there is no doubt about what is known of it.
func (t *Term) TestsAcquire() bool { return t.Tested().FromAcquire }

// IsAddressValue reports whether t, which is used as a uintptr, was made from a pointer.
// Adding to it then gives an address in the same object:
//
//	unsafe.Pointer(uintptr(p) + offset)
func IsAddressValue(t *Term) bool {
	if t.Object().Local || t.Kind == ElemAddr {
		return true
	}
	return t.Kind != Constant && t.Type != nil && ir.IsNilable(t.Type)
}

// IsVariable reports whether t is the address of a local variable.
func IsVariable(t *Term) bool { return t.Identity().Local && ir.IsAlloc(t.Identity().Origin) }

// RestOf returns what a struct or array is where it has no entry.
func RestOf(t *Term) *Term {
	if t.Kind == Aggregate {
		return t.Base
	}
	return t
}
