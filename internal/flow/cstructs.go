package flow

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
)

// isCField reports whether v is a field of a C struct, under whatever name Go code gives that.
func (p *Package) isCField(v *types.Var) bool {
	if p.cFields == nil {
		p.cFields = map[*types.Var]bool{}
		scope := p.ssa.Pkg.Scope()
		for _, name := range scope.Names() {
			t := scope.Lookup(name).Type()
			if fields, ok := t.Underlying().(*types.Struct); ok && cgo.IsType(t) {
				for f := range fields.Fields() {
					p.cFields[f] = true
				}
			}
		}
	}
	return p.cFields[v]
}

// isUpcast reports whether v is the address of the struct at the start of a C
// struct, and is passed on. That is how C names the whole as its base type.
func (p *Package) isUpcast(v *ssa.FieldAddr) bool {
	if v.Field != 0 {
		return false
	}
	field := structField(v.X.Type(), 0)
	if _, isStruct := field.Type().Underlying().(*types.Struct); !isStruct || !p.isCField(field) {
		return false
	}
	return !slices.ContainsFunc(referrers(v), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.FieldAddr, *ssa.UnOp:
			return true
		case *ssa.Store:
			return use.Addr == v
		}
		return false
	})
}

// endingVerbs are the words with which C names a function that ends an object.
var endingVerbs = []string{"close", "delete", "destroy", "dispose", "free", "release", "unref"}

// noteDestructor notes a call of a C function with such a name and no rule. It
// only borrows, like any other, but a finding can ask for the rule, and a package
// that gives it a field is not one that forgets the field.
func (r *run) noteDestructor(s *state, c *call) {
	if c.callee.c == "" || len(c.callee.Ops) > 0 || c.callee.Func != nil {
		return
	}
	if name := strings.ToLower(c.callee.c); !slices.ContainsFunc(endingVerbs, func(verb string) bool { return strings.Contains(name, verb) }) {
		return
	}
	for _, arg := range c.args {
		r.client.MayDestroy(s, c, arg)
	}
}
