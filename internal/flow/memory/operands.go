package memory

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/ir"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/state"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/term"
	"github.com/pairlint/pairlint/rules"
)

// MovesOne reports whether op moves exactly one count.
func (h *Heap) MovesOne(b state.Branch, c *state.Call, op *rules.Op) bool {
	return op.Count == nil || b.S.RangeOf(h.Selected(b, c, *op.Count)).Equal(summary.True)
}

// Bind makes c a call of the function value fn.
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

// Operand returns the handle that op acts on.
func (h *Heap) Operand(b state.Branch, c *state.Call, op *rules.Op) *term.Term {
	if op.Value.Root == rules.NoValue {
		return h.Terms.Global(summary.PairKey(op.Pair).String())
	}
	t := h.Selected(b, c, op.Value)
	if i := slices.Index(c.Args, t); t.Kind == term.Constant && op.Pair.InPlace && i >= 0 && c.Source(i) != nil && ir.IsInteger(c.Source(i).Type()) {
		return h.Terms.Global(fmt.Sprint(summary.PairKey(op.Pair), t.N)) // device 0 is a handle like any other
	}
	return t
}

// Selected returns the value of a call that a rule names.
func (h *Heap) Selected(b state.Branch, c *state.Call, selector rules.Selector) *term.Term {
	root, place := h.SelectorPlace(b, c, selector)
	return h.ValueAt(b.S, root, place)
}

// SelectorPlace returns the root of a selector, and the path from there.
func (h *Heap) SelectorPlace(b state.Branch, c *state.Call, selector rules.Selector) (*term.Term, summary.Place) {
	var root *term.Term
	var t types.Type
	sig := cmp.Or(c.Callee, &model.Callee{}).Sig
	if sig == nil {
		sig = c.Signature()
	}
	switch arg := selector.Index + int(hash.Bit(c.IsMethod())); {
	case selector.Root == rules.Result && selector.Index < len(b.Results):
		root, t = b.Results[selector.Index], sig.Results().At(selector.Index).Type()
	case selector.Root == rules.Recv && len(c.Args) > 0:
		root, t = c.Args[0], sig.Recv().Type()
	case selector.Root == rules.Arg && arg < len(c.Args):
		root, t = c.Args[arg], sig.Params().At(selector.Index).Type()
	default:
		return term.NewSymbol(11), summary.Place{}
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
