package flow

import (
	"cmp"
	"fmt"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// isKeyed reports whether an acquire marks a value that exists already.
func isKeyed(op *rules.Op) bool {
	return op.Role == rules.Retain || op.Value.Root != rules.Result && !op.Value.Deref
}

// operand returns the handle that op acts on.
func (r *run) operand(b branch, c *call, op *rules.Op) *term {
	if op.Value.Root == rules.NoValue {
		return r.global(pairKey(op.Pair))
	}
	t := r.selected(b, c, op.Value)
	if i := slices.Index(c.args, t); t.kind == constant && op.Pair.InPlace && i >= 0 && c.source(i) != nil && isInteger(c.source(i).Type()) {
		return r.global(fmt.Sprint(pairKey(op.Pair), t.n)) // device 0 is a handle like any other
	}
	return t
}

// selected returns the value of a call that a rule names.
func (r *run) selected(b branch, c *call, selector rules.Selector) *term {
	root, place := r.selectorPlace(b, c, selector)
	return r.follow(b.s, root, place)
}

// selectorPlace returns the root of a selector, and the path from there.
func (r *run) selectorPlace(b branch, c *call, selector rules.Selector) (*term, summary.Place) {
	var root *term
	var t types.Type
	sig := cmp.Or(c.callee, &callee{}).sig
	if sig == nil {
		sig = c.signature()
	}
	switch arg := selector.Index + int(bit(c.isMethod())); {
	case selector.Root == rules.Result && selector.Index < len(b.results):
		root, t = b.results[selector.Index], sig.Results().At(selector.Index).Type()
	case selector.Root == rules.Recv && len(c.args) > 0:
		root, t = c.args[0], sig.Recv().Type()
	case selector.Root == rules.Arg && arg < len(c.args):
		root, t = c.args[arg], sig.Params().At(selector.Index).Type()
	default:
		return newSymbol(11), summary.Place{}
	}
	var place summary.Place
	if selector.Deref {
		place, t = place.Then(*derefStep), pointee(t)
	}
	for _, name := range selector.Fields {
		if pointee(t) != t {
			place, t = place.Then(*derefStep), pointee(t)
		}
		step := summary.Step{Kind: summary.Field, Name: name}
		if obj, _, _ := types.LookupFieldOrMethod(t, true, c.callee.pkg(), name); obj != nil {
			t = obj.Type()
		}
		place = place.Then(step)
	}
	return root, place
}

func (c *callee) pkg() *types.Package {
	if c.obj == nil {
		return nil
	}
	return c.obj.Pkg()
}

// borrowed reports whether a rule says that argument i, counting the receiver, is only borrowed.
func (c *call) borrowed(i int) bool {
	rule := c.callee.rule()
	if i < len(c.args) && (c.args[i].kind == closure || c.source(i) != nil && isFunc(c.source(i).Type())) {
		return false // borrowing a function does not rule out calling it
	}
	names := func(selector rules.Selector) bool {
		if selector.Root == rules.Recv {
			return i == 0
		}
		return selector.Root == rules.Arg && selector.Index+int(bit(c.isMethod())) == i
	}
	return rule.BorrowsAll || slices.ContainsFunc(rule.Borrows, names) || slices.ContainsFunc(rule.Takes, names)
}

// outcomesOf returns the values for which a rule's condition holds, and those for which it does not.
func outcomesOf(cond *rules.Cond, t *term) (ok, failed summary.Range) {
	op, n := cond.Op, cond.Value
	if t.typ != nil && isBool(t.typ) && n == 1 {
		op, n = negated[op], 0
	}
	return summary.Satisfying(op, n), summary.Satisfying(negated[op], n)
}
