package flow

import (
	"go/types"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// builtin returns the result of a call of a built-in function.
func (r *run) builtin(s *state, c *call, name string) *term {
	switch name {
	case "len":
		if _, isChan := coreType(c.source(0).Type()).(*types.Chan); !isChan && !isMap(c.source(0).Type()) {
			return r.lengthOf(c.args[0])
		}
	case "append":
		return r.appendTo(s, c)
	case "copy":
		r.forgetElements(s, c.args[0])
		for _, value := range r.elements(s, c.args[1], c.source(1).Type()) {
			r.store(s, addressOf(c.args[0], elementStep, anyIndex()), value)
		}
	case "recover":
		return r.recover(s, c)
	case "ssa:wrapnilchk", "SliceData":
		return c.args[0]
	case "Slice":
		if c.args[0].kind != constant {
			return &term{kind: view, base: c.args[0].identity(), size: c.args[1], shape: c.args[0].shape}
		}
	case "Add":
		return addressOf(c.args[0].object(), elementStep, anyIndex())
	case "String":
		r.lend(s, c.args[0], loan{call: c.instr}) // the string shares the memory, and strings are not followed
	}
	return newSymbol(c.id)
}

// forgetElements drops what is known of the flags and numbers in a slice that is written to.
func (r *run) forgetElements(s *state, slice *term) {
	if slice = slice.unbox(); s.content(slice.object()) != nil {
		r.forgetAt(s, slice, nil)
	}
}

func isMap(t types.Type) bool {
	_, ok := coreType(t).(*types.Map)
	return ok
}

// elements returns the values that a slice can hold, if they can be handles.
func (r *run) elements(s *state, slice *term, t types.Type) []*term {
	sliceType, ok := coreType(t).(*types.Slice)
	if !ok || slice.kind == constant || !canHold(sliceType.Elem(), true) {
		return nil
	}
	var values []*term
	content := r.load(s, slice)
	if content.kind == aggregate {
		for _, e := range content.entries {
			values = append(values, e.value)
		}
		content = content.base
	}
	if content.kind != constant {
		values = append(values, r.project(s, content, elementStep, r.looseIndex(-1)))
	}
	return values
}

func (r *run) appendTo(s *state, c *call) *term {
	old, more := c.args[0], c.args[1]
	sliceType, ok := coreType(c.source(0).Type()).(*types.Slice)
	if !ok || !canHold(sliceType.Elem(), true) {
		if old.unbox().local {
			// It may grow in place, so the result can still be the handle.
			r.forgetElements(s, old)
			return &term{kind: view, base: old.unbox(), shape: old.shape}
		}
		return newSymbol(c.id)
	}
	content := r.load(s, old)
	for _, value := range r.elements(s, more, c.source(1).Type()) {
		content = s.with(content, entry{elementStep, anyIndex(), value})
	}
	if content.isZero() {
		return newSymbol(c.id)
	}
	t := s.newObject(c.id, content)
	if old.kind == view && old.n != 0 {
		t = &term{kind: view, base: t, n: 1, shape: t.shape} // its indices are not those of the content
	}
	if !s.admits(r.lengthOf(more), isFalse) {
		s.assume(r.lengthOf(t), summary.AtLeast(1))
	}
	return t
}

// recover stops the panic of the frame below, if this frame was deferred by it.
func (r *run) recover(s *state, c *call) *term {
	n := len(s.frames)
	if n == 1 {
		if _, direct := c.instr.(*ssa.Call); !direct {
			return r.constant(0)
		}
		// Whether this function was deferred is the caller's knowledge.
		if r.recovered == nil {
			r.recovered = newSymbol(c.id)
		}
		return r.recovered
	}
	below := &s.frames[n-2]
	if s.top().role != deferred || !below.isPanicking() {
		return r.constant(0)
	}
	below.recovered = true
	return r.nonNil(s, c.id)
}

func (r *run) nonNil(s *state, shape uint64) *term {
	t := newSymbol(shape)
	s.assume(t, summary.NonZero())
	return t
}
