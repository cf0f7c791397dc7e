package flow

import (
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/flow/summary"
)

// passStatus applies a call that is given the code or error with which the acquire
// succeeded, and whose summary does not say what it makes of that. It is taken
// to turn it into an error, which it returns or stores: so that error is nil.
func (f *Follower) passStatus(b branch, c *call) {
	if b.s.ob.count == 0 || c.common == nil {
		return
	}
	i := slices.IndexFunc(c.args, func(t *term) bool {
		return t.pinned && t != b.s.ob.handle && t.typ != nil && (isInteger(t.typ) || isError(t.typ) && !c.isResolved()) &&
			b.s.rangeOf(t).Lo == b.s.rangeOf(t).Hi
	})
	if i < 0 || slices.ContainsFunc(f.pkg.summaryOf(c.callee).Exits, func(e summary.Exit) bool { return !e.Guard.Of(summary.Param, i).IsAny() }) {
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
	for _, step := range f.pkg.errorFields(recv) {
		if pointee(recv) != recv && f.pkg.writesOf(c.callee).has(step.Name) {
			f.write(b.s, addressOf(c.args[0], step, nil), f.constant(0))
		}
	}
}

// assumeFound takes the trailing bool to be true where a call first yields the handle out of a container, as for a map.
func (f *Follower) assumeFound(b branch, c *call) {
	if s, n := b.s, len(b.results); s.ob.count > 0 && !s.ob.found && n > 1 && isBool(c.signature().Results().At(n-1).Type()) &&
		s.reaches(b.results[0]) && !slices.ContainsFunc(c.args, s.isHandle) {
		s.ob.found = s.assume(b.results[n-1], summary.NonZero())
	}
}

// combinesSuccesses reports whether a call makes one error of a list in which all are nil, the acquire's among them.
func (s *state) combinesSuccesses(c *call) bool {
	if s.ob.count == 0 || len(c.args) != 1 || errorIndex(c.signature()) != 0 {
		return false
	}
	t := c.args[0]
	list := s.content(t.unbox())
	if t.kind != view || list == nil || t.size == nil || t.size.n != int64(len(list.entries)) {
		return false
	}
	return slices.ContainsFunc(list.entries, func(e entry) bool { return e.value.pinned && e.value.typ != nil && isError(e.value.typ) }) &&
		!slices.ContainsFunc(list.entries, func(e entry) bool { return !s.rangeOf(e.value).IsZero() })
}

// clearErrorBeside takes the error to be nil in a struct that a callee returns with the handle in another field.
func (f *Follower) clearErrorBeside(b branch, c *call, holder summary.Place) {
	if holder.Root != summary.Result || holder.Depth() != 1 || holder.Has(summary.Wrap) || holder.Path[len(holder.Path)-1].Kind != summary.Field {
		return
	}
	for _, step := range f.pkg.errorFields(c.signature().Results().At(holder.Index).Type()) {
		path := append(slices.Clone(holder.Path[:len(holder.Path)-1]), *step)
		b.results[holder.Index] = f.plant(b.s, b.results[holder.Index], path, f.constant(0), false)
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
