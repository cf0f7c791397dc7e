package flow

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// maxWrites bounds the names in a writeSet.
const maxWrites = 64

// maxHops bounds the pointers from an argument to a variable that a call is taken to change.
const maxHops = 2

// A writeSet names the fields and globals that a function can assign. The
// empty name stands for whatever a pointer or slice refers to.
type writeSet struct {
	all   bool
	names map[string]bool
	// passed has a bit for each parameter that goes on to a callee whose body is out of sight.
	passed uint64
}

func (w *writeSet) has(name string) bool { return w == nil || w.all || w.names[name] }

// of returns what the function can assign through argument i.
func (w *writeSet) of(i int) *writeSet {
	if w == nil || w.passed&(1<<i) != 0 {
		return nil
	}
	return w
}

func (w *writeSet) add(name string) {
	switch {
	case w.all:
	case len(w.names) >= maxWrites:
		w.all, w.names = true, nil
	case w.names == nil:
		w.names = map[string]bool{name: true}
	default:
		w.names[name] = true
	}
}

func (w *writeSet) addAll(o *writeSet) {
	if o.all {
		w.all, w.names = true, nil
	}
	for name := range o.names {
		w.add(name)
	}
}

// forget drops what a call can have changed. A nil writes is that of a callee
// whose body is out of sight, which is taken to change only what its arguments
// point to. Pointers that are not nil keep their values, so that a lock has
// the same access path before and after.
func (r *run) forget(s *state, args []*term, writes *writeSet) {
	s.dropAnswersAfterCall(args, writes)
	for _, variable := range s.volatile {
		r.forgetAt(s, variable, nil)
	}
	var objects []*term
	for i, arg := range args {
		if arg = arg.unbox(); arg.object().kind == constant {
			continue
		}
		objects = append(objects, arg)
		r.forgetThrough(s, arg, writes.of(i), maxHops)
	}
	if writes != nil && !writes.all && len(writes.names) == 0 {
		return
	}
	if writes != nil {
		for i, c := range s.memory {
			if !c.object.local || slices.Contains(s.shared, c.object) {
				s.memory[i].content = r.blurred(s, c.content, c.object.lastGlobal(), writes)
			}
		}
	}
	for _, f := range s.facts {
		address, name := addressOfPath(f.of)
		if address == nil || !writes.has(name) || !r.forgettable(s, f.of, writes) {
			continue
		}
		if writes == nil && !slices.ContainsFunc(objects, address.derivesFrom) {
			continue
		}
		if r.load(s, address) == f.of {
			r.write(s, address, newSymbol(f.of.shape))
		}
	}
}

// forgetThrough blurs what t points to, and the local objects that it leads to,
// such as the variables in "rows.Scan(&a, &b)".
func (r *run) forgetThrough(s *state, t *term, writes *writeSet, hops int) {
	if t = t.unbox(); t.kind == constant || !r.spend() {
		return
	}
	if t.kind == closure {
		if t.fn.Parent() != nil && hops == maxHops {
			r.forgetCaptured(s, t.fn, t.parts)
		}
		return
	}
	if t.kind == aggregate {
		for _, e := range t.entries {
			r.forgetThrough(s, e.value, writes, hops)
		}
		return
	}
	if writes == nil {
		r.client.PassedOn(t)
	}
	if s.content(t.object()) == nil || hops < maxHops && !t.object().local {
		return
	}
	if t.kind == fieldAddr && writes != nil && writes.names[""] {
		r.forgetAt(s, t, nil) // the callee does not know that it is a field
	} else {
		r.forgetAt(s, t, writes)
	}
	if hops > 0 && t.object().local {
		r.forgetThrough(s, r.load(s, t), writes, hops-1)
	}
}

// forgetCaptured blurs the fields and elements that a literal can assign through its captured variables.
func (r *run) forgetCaptured(s *state, literal *ssa.Function, free []*term) {
	writes := &r.pkg.local(literal).writes
	if !writes.all && len(writes.names) == 0 {
		return
	}
	for _, variable := range free {
		if value := r.load(s, variable); value.kind == aggregate || value.isZero() && isStruct(pointee(variable.originType())) {
			r.forgetAt(s, variable, writes)
		} else {
			r.forgetThrough(s, value, writes, 0)
		}
	}
}

func (t *term) originType() types.Type {
	if t.origin == nil {
		return types.Typ[types.Invalid]
	}
	return t.origin.Type()
}

func (t *term) lastGlobal() string {
	if t.place != nil {
		return t.place.Global
	}
	return ""
}

// addressOfPath returns where t was loaded from, and the name under which a write to it is listed.
func addressOfPath(t *term) (address *term, name string) {
	switch t.kind {
	case deref:
		return t.base, t.base.lastGlobal()
	case field, element:
		if outer, _ := addressOfPath(t.base); outer != nil {
			return addressOf(outer, t.step, t.index), t.step.Name
		}
	}
	return nil, ""
}

func (r *run) forgetAt(s *state, address *term, writes *writeSet) {
	name := ""
	if address.kind == fieldAddr {
		name = address.step.Name
	}
	old := r.load(s, address)
	if content := r.blurred(s, old, name, writes); content != old {
		r.write(s, address, content)
	}
}

// blurred returns t without the scalars that writes can change.
func (r *run) blurred(s *state, t *term, name string, writes *writeSet) *term {
	if !r.spend() {
		return t
	}
	if t.kind != aggregate {
		// A zero may be a whole struct, any field of which can be written.
		changes := writes.has(name) || t.isZero() && name == "" && len(writes.names) > 0
		if changes && !t.isPath() && r.forgettable(s, t, writes) {
			unknown := newSymbol(mix(t.shape, 6))
			unknown.wasZero = t.isZero() || t.wasZero
			return unknown
		}
		return t
	}
	base, entries, changed := r.blurred(s, t.base, name, writes), t.entries, false
	for i, e := range t.entries {
		if value := r.blurred(s, e.value, e.step.Name, writes); value != e.value {
			if !changed {
				entries, changed = slices.Clone(entries), true
			}
			entries[i].value = value
		}
	}
	if base == t.base && !changed {
		return t
	}
	return &term{kind: aggregate, base: base, entries: entries, shape: t.shape}
}

// forgettable reports whether t is a flag, a status or a nil, as opposed to something with an identity.
func (r *run) forgettable(s *state, t *term, writes *writeSet) bool {
	if t.kind == constant || t.kind == operation {
		return true
	}
	if t.kind != symbol && !t.isPath() || t.local || s.ob.handle != nil && s.ob.handle.derivesFrom(t) {
		return false
	}
	if known := s.rangeOf(t); known.IsZero() || known.Equal(summary.Any()) {
		return known.IsZero()
	}
	if t.typ == nil {
		return false
	}
	basic, ok := t.typ.Underlying().(*types.Basic)
	return isError(t.typ) || ok && basic.Kind() != types.UnsafePointer && (!canHold(basic, true) || writes != nil && !writes.all)
}
