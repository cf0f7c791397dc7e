package ir_test

import (
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/ir"
)

func TestWhatTheBuilderMakes(t *testing.T) {
	p := flowtest.New(t, `
type Outer struct{ *File }
func f(file *File, seq func(func() bool)) func() error {
	for range seq { a() }
	b(func() {})
	return file.Close
}`+marks)
	fn, prog := p.Func("f"), p.IR.SSA.Prog
	closures := flowtest.Instrs[*ssa.MakeClosure](fn)
	promoted := prog.LookupMethod(p.IR.SSA.Type("Outer").Type(), nil, "Close")
	method := p.Func("Close").Object().(*types.Func)
	for fn, want := range map[*ssa.Function]string{
		p.Func("Close"): "written", fn.AnonFuncs[1]: "written", p.Func("init"): "initializer", fn.AnonFuncs[0]: "loop body",
		closures[len(closures)-1].Fn.(*ssa.Function): "method value", promoted: "adapter",
	} {
		for kind, is := range map[string]bool{
			"written": ir.IsWritten(fn), "initializer": ir.IsInitializer(fn), "loop body": ir.IsLoopBody(fn),
			"method value": ir.IsMethodValue(fn), "adapter": fn.Object() == method && ir.IsAdapter(fn, method),
		} {
			if is != (kind == want) {
				t.Errorf("%v: %s = %t", fn, kind, is)
			}
		}
	}
	if jumps := p.IR.Family(fn).Jumps; len(jumps) != 1 {
		t.Errorf("one range-over-func loop has the jump variables %v", jumps)
	}
}

func TestIsCountingBody(t *testing.T) {
	for header, want := range map[string]bool{"range n": true, "range files": false, "i := 0; i < n; i++": false} {
		_, fn := build(t, "for "+header+" { a() }")
		if got := ir.IsCountingBody(callTo(t, fn, "a").Block()); got != want {
			t.Errorf("for %s: got %t", header, got)
		}
	}
}
