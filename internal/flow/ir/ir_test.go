package ir_test

import (
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
)

// marks declares what the tests call to point at a place in a function.
const marks = "\nfunc a(...any) {}; func b(...any) {}"

// build returns a package with one function f, and f.
func build(t *testing.T, body string) (*flowtest.Package, *ssa.Function) {
	t.Helper()
	p := flowtest.New(t, "func f(n int, files, others []*File, byName map[string]*File, array *[3]*File) {\n"+body+"\n}"+marks)
	return p, p.Func("f")
}

// callTo returns the first call in fn of the function or method with that name.
func callTo(t *testing.T, fn *ssa.Function, name string) ssa.CallInstruction {
	t.Helper()
	for _, call := range flowtest.Instrs[ssa.CallInstruction](fn) {
		if callee := call.Common().StaticCallee(); callee != nil && callee.Name() == name {
			return call
		}
	}
	t.Fatalf("%s does not call %s", fn, name)
	return nil
}
