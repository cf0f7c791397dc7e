package flow

import (
	"cmp"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

type termKind uint8

const (
	constant  termKind = iota // n; 0 is also nil and every zero struct
	symbol                    // a value of which only facts are known
	deref                     // what base pointed to before this function wrote there
	field                     // base.step
	element                   // base[index]
	fieldAddr                 // &base.step
	elemAddr                  // &base[index]
	aggregate                 // base with entries replaced
	view                      // a slice of base; n is 1 if it starts at an offset
	box                       // an interface value that holds base, of type dynamic
	wrap                      // an interface value or closure from elsewhere that holds base
	closure                   // fn with parts bound
	tuple                     // parts
	union                     // any one of parts; made only while logging
	operation                 // base op index
	length                    // len(base)
	hasType                   // whether base's dynamic type is dynamic
)

// A term is a symbolic value. Terms are immutable, apart from caches, and
// belong to one run. Deriving the same field, element or operation twice from
// one term gives the same pointer, so an access path is compared with ==.
type term struct {
	n       int64
	op      token.Token
	base    *term
	index   *term
	step    *summary.Step
	entries []entry
	parts   []*term
	fn      *ssa.Function
	dynamic types.Type
	size    *term // the length, where it is known by construction

	root  *term  // the symbol that an access path starts at
	shape uint64 // equal for terms that differ only in indices and in which execution made them
	depth int    // fields and elements since root
	kind  termKind

	// These describe symbols.
	local    bool // it points to an object that was made on this path
	pinned   bool // it is a result of the tracked acquire
	wasZero  bool // it was zero until a call that may have assigned it
	origin   ssa.Value
	place    *summary.Place // for a parameter, captured variable or global
	call     *outcomes      // if it is a result that says something of the others
	carried  *term          // the handle of which it is a carrier
	typeName string         // the dynamic type, from a summary

	typ      types.Type // of the first SSA value that had it, if any did
	derived  []*term
	cut      *term  // stands for it as a base, if its path is recursive
	decisive bool   // a branch tested it just before the acquire
	live     uint32 // the last collection that reached it
	watched  uint32 // the last key that a tracked value put it in
	searched uint32 // the last search for the handle that came by it
}

// An entry is one field or element of an aggregate.
type entry struct {
	step  *summary.Step
	index *term
	value *term
}

func (e entry) isAtUnknownIndex() bool { return e.index != nil && e.index.kind != constant }

var (
	derefStep   = &summary.Step{Kind: summary.Deref}
	elementStep = &summary.Step{Kind: summary.Element}
	keyStep     = &summary.Step{Kind: summary.Element, Name: "key"}
)

// mix hashes a pair. States are told apart by hash alone, so a is scrambled
// before it meets b: pairs that mirror each other must not collide.
func mix(a, b uint64) uint64 {
	a = (a ^ a>>32 + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	a = (a ^ a>>29 + b) * 0xbf58476d1ce4e5b9
	return a ^ a>>32
}

func hashString(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}

func newSymbol(shape uint64) *term {
	t := &term{kind: symbol, shape: shape}
	t.root = t
	return t
}

// derive returns the one term of that kind, step and index on t.
func (t *term) derive(kind termKind, step *summary.Step, index *term, op token.Token) *term {
	name := ""
	if step != nil {
		name = step.Name
	}
	for _, d := range t.derived {
		if d.kind == kind && d.index == index && d.op == op && d.name() == name {
			if step != nil && d.step.Var() == nil && step.Var() != nil {
				d.step = step
			}
			return d
		}
	}
	if (kind == deref || kind == operation) && t.isRecursive() {
		// A walk along a list or tree starts afresh, so that loops converge.
		t.cut = cmp.Or(t.cut, newSymbol(mix(13, hashString(t.name()))))
		return t.cut.derive(kind, step, index, op)
	}
	d := &term{kind: kind, base: t, step: step, index: index, op: op, root: t.root, depth: t.depth}
	d.shape = mix(mix(t.shape, uint64(kind)), hashString(name))
	switch kind {
	case field, element, fieldAddr, elemAddr:
		if d.depth++; kind == field && step.Var() != nil {
			d.typ = step.Var().Type()
		}
	case operation:
		d.shape = mix(d.shape, index.shape+uint64(op))
	}
	t.derived = append(t.derived, d)
	return d
}

// isRecursive reports whether t's path has come round to a field that it has been through, or is very long.
func (t *term) isRecursive() bool {
	const maxLinks = 20
	links := 0
	for above := t.base; above != nil && (above.isPath() || above.kind == operation); above = above.base {
		if links++; links > maxLinks || t.kind == field && above.kind == field && t.step.Var() != nil && above.step.Var() == t.step.Var() {
			return true
		}
	}
	return false
}

func (t *term) name() string {
	if t.step == nil {
		return ""
	}
	return t.step.Name
}

func (t *term) isZero() bool { return t.kind == constant && t.n == 0 }

func (t *term) isString() bool { return t.typ != nil && basicInfo(t.typ)&types.IsString != 0 }

func (t *term) isAddress() bool { return t.kind == fieldAddr || t.kind == elemAddr }

// isPath reports whether t is derived from its base by one step of an access path.
func (t *term) isPath() bool { return t.kind >= deref && t.kind <= elemAddr }

// unbox strips the conversions that keep a value's identity.
func (t *term) unbox() *term {
	for t.kind == box || t.kind == view {
		t = t.base
	}
	return t
}

// identity returns the value that t stands for as a handle: the address of an
// embedded field or of a first element is that of the whole, and a struct whose
// fields were assigned is still the same struct.
func (t *term) identity() *term {
	for {
		switch {
		case t.kind == box, t.kind == view, t.kind == aggregate && t.base.kind != constant,
			t.kind == fieldAddr && t.step.Embedded, t.kind == elemAddr && t.index.isZero():
			t = t.base
		default:
			return t
		}
	}
}

// object returns the pointer to the whole object that t points into.
func (t *term) object() *term {
	for t.isAddress() || t.kind == view || t.kind == box {
		t = t.base
	}
	return t
}

// derivesFrom reports whether t is ancestor, or an access path from it.
func (t *term) derivesFrom(ancestor *term) bool {
	for ; t != ancestor; t = t.base {
		if !t.isPath() && t.kind != view {
			return false
		}
	}
	return true
}

// lastField returns the name of the last field on t's path, or of the global it starts at.
func (t *term) lastField() string {
	for t = t.unbox(); t.isPath(); t = t.base.unbox() {
		if t.kind == field || t.kind == fieldAddr {
			return t.step.Name
		}
	}
	if t.place != nil {
		return t.place.Global
	}
	return ""
}

// appendSteps appends the access path from t's root to an empty list.
func (t *term) appendSteps(path []summary.Step) []summary.Step {
	for t = t.unbox(); t.isPath(); t = t.base.unbox() {
		path = append(path, *t.step)
		if t.isAddress() && !t.base.unbox().isAddress() {
			path = append(path, *derefStep)
		}
	}
	slices.Reverse(path)
	return path
}

// rooted reports whether t is a parameter, captured variable or global, or a path from one.
func (t *term) rooted() bool {
	t = t.unbox()
	return (t.kind == symbol || t.isPath()) && t.root != nil && t.root.place != nil
}

// toPlace names t as a caller would, if it is rooted.
func (t *term) toPlace() (summary.Place, bool) {
	if !t.rooted() {
		return summary.Place{}, false
	}
	t = t.unbox()
	place := *t.root.place
	if t.isPath() {
		place.Path, place.Address = t.appendSteps(make([]summary.Step, 0, 2*t.depth+1)), t.isAddress()
	}
	return place, true
}

// alike reports whether a and b are the same path but for indices, or the
// results of calls of the same function.
func alike(a, b *term) bool {
	a, b = a.identity(), b.identity()
	switch {
	case a == b:
		return true
	case a.kind != b.kind:
		return false
	case a.isPath():
		return a.name() == b.name() && alike(a.base, b.base)
	}
	return a.kind == symbol && !a.local && !b.local && sameSource(a.origin, b.origin)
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
