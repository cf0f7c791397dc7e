package flow

import (
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/summary"
)

// passStatus applies a call that is given the code or error with which the acquire
// succeeded, and whose summary does not say what it makes of that. It is taken
// to turn it into an error, which it returns or stores: so that error is nil.
func (r *run) passStatus(b branch, c *call) {
	if r.site == nil || b.s.ob.count == 0 || c.common == nil {
		return
	}
	i := slices.IndexFunc(c.args, func(t *term) bool {
		return t.pinned && t != b.s.ob.handle && t.typ != nil && (isInteger(t.typ) || isError(t.typ) && !c.isResolved()) &&
			b.s.rangeOf(t).Lo == b.s.rangeOf(t).Hi
	})
	if i < 0 || slices.ContainsFunc(r.pkg.summaryOf(c.callee).Exits, func(e summary.Exit) bool { return !e.Guard.Of(summary.Param, i).IsAny() }) {
		return
	}
	if result := errorIndex(c.signature()); result >= 0 {
		b.s.assume(b.results[result], isFalse)
		return
	}
	if status, _, _ := statusOf(b, c); status != nil && !c.isResolved() {
		b.s.ob.unknown = "a call that cannot be resolved says whether it was acquired"
	}
	if !c.isMethod() || c.callee.abstract {
		return
	}
	recv := c.callee.sig.Recv().Type()
	for _, step := range r.pkg.errorFields(recv) {
		if pointee(recv) != recv && r.pkg.writesOf(c.callee).has(step.Name) {
			r.write(b.s, addressOf(c.args[0], step, nil), r.constant(0))
		}
	}
}

// clearErrorBeside takes the error to be nil in a struct that a callee returns with the handle in another field.
func (r *run) clearErrorBeside(b branch, c *call, holder summary.Place) {
	if holder.Root != summary.Result || holder.Depth() != 1 || holder.Has(summary.Wrap) || holder.Path[len(holder.Path)-1].Kind != summary.Field {
		return
	}
	for _, step := range r.pkg.errorFields(c.signature().Results().At(holder.Index).Type()) {
		path := append(slices.Clone(holder.Path[:len(holder.Path)-1]), *step)
		b.results[holder.Index] = r.plant(b.s, b.results[holder.Index], path, r.constant(0), false)
	}
}

// errorFields returns the fields of type error of the struct that t is or points to.
func (p *Package) errorFields(t types.Type) []*summary.Step {
	var steps []*summary.Step
	if fields, ok := pointee(t).Underlying().(*types.Struct); ok {
		for i := range fields.NumFields() {
			if isError(fields.Field(i).Type()) {
				steps = append(steps, p.fieldStep(t, i))
			}
		}
	}
	return steps
}
