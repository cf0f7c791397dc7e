package flow

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

// applyCall applies the effects of a call to one way in which it ends.
func (r *run) applyCall(b branch, c *call) []branch {
	if b.unwind != nil {
		if c.isResolved() {
			return r.applySubjects(b, c, r.pkg.summaryOf(c.callee))
		}
		// What it was given may be released before it panics.
		r.lendArguments(b, c, false)
		return []branch{b}
	}
	if c.callee == nil {
		r.releaseValue(b.s, c, c.value, summary.Call, nil, false)
		return r.applyUnresolved(b, c)
	}
	var done []branch
	for _, ruled := range r.applyRules(b, c) {
		switch {
		case ruled.handled || c.callee.c != "" || r.isFullyRuled(c) && !r.holdsInside(ruled.s, c):
			r.forget(ruled.s, c.args, r.pkg.writesOf(c.callee))
			done = append(done, ruled.branch)
		case c.callee.abstract:
			done = append(done, r.applyUnresolved(ruled.branch, c)...)
		default:
			done = append(done, r.applySubjects(ruled.branch, c, r.pkg.summaryOf(c.callee))...)
		}
	}
	return done
}

// isFullyRuled reports whether the rules say all that matters of a callee. Only
// a release can do more: outside the standard library, it may also release the
// handles that its operand holds.
func (r *run) isFullyRuled(c *call) bool {
	return slices.ContainsFunc(c.callee.Ops, func(op rules.Op) bool {
		return op.Pair.Kind == rules.Lock || op.Role == rules.Retain ||
			op.Role == rules.Release && c.callee.fn == nil && r.pkg.isStandard(c.callee.pkg())
	})
}

// holdsInside reports whether the receiver of a call holds the handle, as a tls.Conn holds its connection.
func (r *run) holdsInside(s *state, c *call) bool {
	if !c.isMethod() || r.isLock() || !c.callee.has(rules.Release) {
		return false
	}
	recv := c.args[0].unbox()
	return recv.kind == wrap || recv.object().local && s.content(recv.object()) != nil && (r.log != nil || s.reaches(recv))
}

// outcomesOf returns the values for which a rule's condition holds, and those for which it does not.
func outcomesOf(cond *rules.Cond, t *term) (ok, failed summary.Range) {
	op, n := cond.Op, cond.Value
	if t.typ != nil && isBool(t.typ) && n == 1 {
		op, n = negated[op], 0
	}
	return summary.Satisfying(op, n), summary.Satisfying(negated[op], n)
}

// A ruled branch has had the rules for its callee applied.
type ruled struct {
	branch
	handled bool // a rule concerned the handle, and outranks the callee's body
}

func (r *run) applyRules(b branch, c *call) []ruled {
	all := []ruled{{branch: b}}
	// when applies an effect to the branches on which cond holds.
	when := func(cond *rules.Cond, apply func(branch) bool) {
		for i := range all {
			if cond != nil {
				t := r.selected(all[i].branch, c, cond.Of)
				ok, failed := outcomesOf(cond, t)
				if !all[i].s.admits(t, ok) {
					continue
				}
				if all[i].s.admits(t, failed) {
					other := ruled{all[i].fork(), all[i].handled}
					other.s.assume(t, failed)
					all = append(all, other)
				}
				all[i].s.assume(t, ok)
			}
			all[i].handled = apply(all[i].branch) || all[i].handled
		}
	}
	var keys []string
	for i := range c.callee.Ops {
		op := &c.callee.Ops[i]
		if op.Role == rules.Release {
			key := r.pkg.releaseKey(c.callee, op)
			if slices.Contains(keys, key) {
				continue
			}
			keys = append(keys, key)
			when(op.OK, func(b branch) bool { return r.applyRelease(b, c, op, key) })
		} else if op.Role == rules.Retain || op.Role == rules.Acquire && isKeyed(op) {
			when(op.OK, func(b branch) bool {
				return r.retainValue(b.s, c, r.operand(b, c, op), op.Pair, !r.movesOne(b, c, op))
			})
		}
	}
	if key := "." + c.callee.method; c.isMethod() && !slices.Contains(keys, key) && (r.mayBeRelease(c) || c.callee.abstract && c.args[0].unbox().kind == wrap) {
		when(nil, func(b branch) bool { return r.releaseValue(b.s, c, c.args[0], key, nil, false) })
	}
	rule := c.callee.rule()
	for _, taken := range rule.Takes {
		when(rule.TakesOK, func(b branch) bool { return r.releaseValue(b.s, c, r.selected(b, c, taken), summary.Take, nil, false) })
	}
	if rule.Finalizer != nil {
		when(nil, func(b branch) bool {
			r.finalize(b.s, c, r.selected(b, c, *rule.Finalizer), r.selected(b, c, *rule.Finalized))
			return true
		})
	}
	return all
}

// mayBeRelease reports whether a method could release its receiver although no rule names it.
func (r *run) mayBeRelease(c *call) bool {
	if r.pkg.rules.IsReleaseMethod(c.callee.method) {
		// A concrete Close may be that of a handle which is known by its interface.
		return c.callee.abstract || r.site != nil && !r.isLock() || errorIndex(c.callee.sig) >= 0
	}
	return c.callee.abstract && len(c.callee.Ops) == 0 && closesByShape(c.callee.sig)
}

func (r *run) applyRelease(b branch, c *call, op *rules.Op, key string) bool {
	s, v := b.s, r.operand(b, c, op)
	if op.Owner != nil && s.ob.owner != nil && s.ob.count > 0 && r.designates(s, v, key) == surely {
		if owner := r.selected(b, c, *op.Owner).identity(); differ(owner, s.ob.owner) {
			r.misuse(s, c, finding.WrongRelease, OtherOwner)
		}
	}
	return r.releaseValue(s, c, v, key, op, !r.movesOne(b, c, op))
}

// differ reports whether two owners were named as different things.
func differ(a, b *term) bool {
	named := func(t *term) bool { return t.local || t.kind == constant || t.rooted() && t.depth <= 1 }
	return a != b && named(a) && named(b) && !alike(a, b)
}

// movesOne reports whether op moves exactly one count.
func (r *run) movesOne(b branch, c *call, op *rules.Op) bool {
	return op.Count == nil || b.s.rangeOf(r.selected(b, c, *op.Count)).Equal(isTrue)
}

// finalize registers fn to be called with arg once something is unreachable.
func (r *run) finalize(s *state, c *call, fn, arg *term) {
	if fn = fn.unbox(); fn.kind == constant {
		return
	}
	later := &call{instr: c.instr, args: []*term{arg.unbox()}, role: goroutine}
	if r.bind(later, fn); later.callee == nil {
		r.escape(s, arg, false)
		return
	}
	r.mayPerform(s, later)
	if len(r.pkg.summaryOf(later.callee).Subjects) > 0 || len(later.callee.Ops) > 0 {
		s.share(arg.object())
	}
}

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
	if i < len(c.args) && c.args[i].kind == closure {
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

// applyUnresolved applies a call whose body is not known.
func (r *run) applyUnresolved(b branch, c *call) []branch {
	branches := []branch{b}
	r.forget(b.s, c.args, nil)
	// It may take the handle only on success, so its two outcomes are lent apart.
	i := errorIndex(c.signature())
	if i >= 0 && r.site != nil && b.s.ob.count > 0 && slices.ContainsFunc(c.args[bit(c.isMethod()):], b.s.reaches) {
		if failed := b.fork(); failed.s.assume(b.results[i], summary.NonZero()) {
			r.lendArguments(failed, c, true)
			branches = append(branches, failed)
		}
		if !b.s.assume(b.results[i], isFalse) {
			return branches[1:]
		}
	}
	r.lendArguments(b, c, false)
	return branches
}

func (r *run) lendArguments(b branch, c *call, failed bool) {
	params := c.signature().Params()
	first := len(c.args) - params.Len()
	for i, arg := range c.args {
		switch {
		case c.borrowed(i):
			continue
		case i < first:
			if arg.unbox().kind != wrap || arg.unbox().isSealed() {
				continue
			}
		case r.pkg.onlyBorrows(params.At(i - first).Type()):
			continue
		default:
			if params.Len() == 1 && isInteger(params.At(0).Type()) && errorIndex(c.signature()) == 0 {
				arg.typ = nil // func(fd int) error: this number may well be a handle
			}
			r.lend(b.s, arg, loan{b.s.written(c.instr), failed})
		}
		if !failed && !r.isLock() && b.s.reaches(arg) {
			r.mayHold(b, c, arg)
		}
	}
}

// mayHold makes holders of those results of an unresolved call that could release what arg holds.
func (r *run) mayHold(b branch, c *call, arg *term) {
	for i, result := range b.results {
		if methods := r.pkg.releasingMethods(c.signature().Results().At(i).Type()); len(methods) > 0 && result.kind == symbol {
			b.results[i] = &term{kind: wrap, base: arg.unbox(), step: &summary.Step{Kind: summary.Wrap, Methods: methods}, shape: result.shape}
			b.s.ob.unknown = "it may be inside the result of a call that cannot be resolved"
		}
	}
}

// releasingMethods returns the keys of the methods of t that could release something.
func (p *Package) releasingMethods(t types.Type) []string {
	if _, isFunc := t.Underlying().(*types.Signature); isFunc {
		return []string{summary.Call}
	}
	var keys []string
	for m := range p.ssa.Prog.MethodSets.MethodSet(t).Methods() {
		if name := m.Obj().Name(); p.rules.IsReleaseMethod(name) || closesByShape(m.Type().(*types.Signature)) && (token.IsExported(name) || m.Obj().Pkg() == p.ssa.Pkg) {
			keys = append(keys, "."+name)
		}
	}
	return keys
}

func (p *Package) methodNamed(t types.Type, name string) *callee {
	selection := p.ssa.Prog.MethodSets.MethodSet(t).Lookup(p.ssa.Pkg, name)
	if selection == nil {
		return nil
	}
	return p.methodOf(t, selection.Obj().(*types.Func))
}
