package memory

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// Bind makes c a call of the function value fn, if that is a known closure.
// The receiver of a method value becomes the first argument.
func (h *Heap) Bind(c *state.Call, fn *term.Term) {
	if fn = fn.Unbox(); fn.Kind != term.Closure {
		return
	}
	c.Callee = h.Model.CalleeOf(fn.Fn)
	if ir.IsMethodValue(fn.Fn) {
		c.Args = slices.Concat(fn.Parts, c.Args)
	} else {
		c.Free = fn.Parts
	}
}

// Resolve returns the caller's value at a place that the callee's summary names, or nil.
func (h *Heap) Resolve(s *state.State, c *state.Call, place summary.Place) *term.Term {
	root := h.RootOf(c, place)
	if root == nil {
		return nil
	}
	return h.ValueAt(s, root, place)
}

// RootOf returns the caller's value at which a place in the callee's summary starts. It is nil for a result.
func (h *Heap) RootOf(c *state.Call, place summary.Place) *term.Term {
	switch {
	case place.Root == summary.Global:
		return h.Terms.Global(place.Global)
	case place.Root == summary.Param && place.Index < len(c.Args):
		return c.Args[place.Index]
	case place.Root == summary.Free && place.Index < len(c.Free):
		return c.Free[place.Index]
	}
	return nil
}

// Operand returns the handle that op acts on. Where that is a global state or a
// number, it is a made-up global, so that the acquire and the release have one term.
func (h *Heap) Operand(b state.Branch, c *state.Call, op *rules.Op) *term.Term {
	if op.Value.Root == rules.NoValue {
		return h.Terms.Global(summary.PairKey(op.Pair).String())
	}
	t := h.Selected(b, c, op.Value)
	if t.Kind == term.Constant && op.Pair.InPlace && isIntegerArgument(c, t) {
		return h.Terms.Global(fmt.Sprint(summary.PairKey(op.Pair), t.N)) // device 0 is a handle like any other
	}
	return t
}

// isIntegerArgument reports whether t is an argument of c that has an integer type, so that a 0 is no nil.
func isIntegerArgument(c *state.Call, t *term.Term) bool {
	i := slices.Index(c.Args, t)
	return i >= 0 && c.Source(i) != nil && ir.IsInteger(c.Source(i).Type())
}

// MovesOne reports whether op is known to move exactly one count, as wg.Add(1) does and wg.Add(n) does not.
func (h *Heap) MovesOne(b state.Branch, c *state.Call, op *rules.Op) bool {
	return op.Count == nil || b.S.RangeOf(h.Selected(b, c, *op.Count)).Equal(summary.True)
}

// Selected returns the value of a call that a rule names.
func (h *Heap) Selected(b state.Branch, c *state.Call, selector rules.Selector) *term.Term {
	root, place := h.SelectorPlace(b, c, selector)
	return h.ValueAt(b.S, root, place)
}

// SelectorPlace returns the root of a selector, and the path from there. If the call has no such value, the root is a new symbol.
func (h *Heap) SelectorPlace(b state.Branch, c *state.Call, selector rules.Selector) (*term.Term, summary.Place) {
	var root *term.Term
	var t types.Type
	sig := cmp.Or(c.Callee, &model.Callee{}).Sig
	if sig == nil {
		sig = c.Signature()
	}
	switch arg := c.ArgIndex(selector.Index); {
	case selector.Root == rules.Result && selector.Index < len(b.Results):
		root, t = b.Results[selector.Index], sig.Results().At(selector.Index).Type()
	case selector.Root == rules.Recv && len(c.Args) > 0:
		root, t = c.Args[0], sig.Recv().Type()
	case selector.Root == rules.Arg && arg < len(c.Args):
		root, t = c.Args[arg], sig.Params().At(selector.Index).Type()
	default:
		return h.Terms.Symbol(11), summary.Place{}
	}
	var place summary.Place
	if selector.Deref {
		place, t = place.Then(*term.DerefStep), ir.Pointee(t)
	}
	for _, name := range selector.Fields {
		if ir.Pointee(t) != t {
			place, t = place.Then(*term.DerefStep), ir.Pointee(t)
		}
		step := summary.Step{Kind: summary.Field, Name: name}
		if obj, _, _ := types.LookupFieldOrMethod(t, true, c.Callee.Pkg(), name); obj != nil {
			t = obj.Type()
		}
		place = place.Then(step)
	}
	return root, place
}
