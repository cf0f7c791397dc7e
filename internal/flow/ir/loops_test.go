package ir_test

import (
	"go/token"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/ir"
)

func TestLoops(t *testing.T) {
	for body, want := range map[string]string{ // what is around the call of a
		"for choice() { b() }; a()":                                      "",
		"for choice() { a() }":                                           "loop",
		"for choice() { if choice() { a(); break } }":                    "",
		"for i := 0; i < n; i++ { a() }":                                 "counted",
		"for range n { a() }":                                            "counted",
		"for range byName { a() }":                                       "counted",
		"for range files { for choice() { a() } }":                       "counted",
		"var c, d chan int; for { select { case <-c: a(); case <-d: } }": "loop",
	} {
		p, fn := build(t, body)
		got, at := "", callTo(t, fn, "a")
		if p.IR.CountedLoop(at) != nil {
			got = "counted"
		} else if p.IR.LoopAround(at, ir.AnyLoop) != nil {
			got = "loop"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestInTwinLoops(t *testing.T) {
	for body, want := range map[string]bool{
		"for range n { a() }; for range n { b() }":  true,
		"for range n { a() }; for choice() { b() }": false,
		"for range n { a(); b() }":                  false,
		"for range n { a(); for range n { b() } }":  false,
		"a(); for range n { b() }":                  false,
	} {
		p, fn := build(t, body)
		if got := p.IR.InTwinLoops(callTo(t, fn, "a"), callTo(t, fn, "b")); got != want {
			t.Errorf("%s: got %t", body, got)
		}
	}
}

func TestShortLoopBound(t *testing.T) {
	for header, want := range map[string]int64{
		"i := 0; i < 4; i++": 4, "i := 0; i <= 2; i++": 3, "range 2": 2, "range array": 3,
		"i := 0; i <= 4; i++": 0, "i := 0; i < n; i++": 0, "i := 0; i < 4; i += 2": 0,
	} {
		_, fn := build(t, "for "+header+" { a() }")
		ops := flowtest.Instrs[*ssa.BinOp](fn)
		step := ops[slices.IndexFunc(ops, func(op *ssa.BinOp) bool { return op.Op == token.ADD })]
		if got := ir.ShortLoopBound(step); got != want {
			t.Errorf("for %s: got %d, want %d", header, got, want)
		}
	}
}

func TestEndsIteration(t *testing.T) {
	for _, header := range []string{"choice()", "i := 0; i < n; i++", "range n", "range files", "range func(func() bool) {}"} {
		for jump, want := range map[string]bool{"continue": true, "break": false} {
			p, fn := build(t, "for "+header+" { if choice() { a(); "+jump+" }; b() }; choice()")
			if i := slices.IndexFunc(fn.AnonFuncs, ir.IsLoopBody); i >= 0 {
				fn = fn.AnonFuncs[i]
			}
			from := callTo(t, fn, "a").Block()
			got := len(from.Succs) > 0 && p.IR.EndsIteration(from, from.Succs[0], callTo(t, fn, "b").Block())
			if got != want {
				t.Errorf("%s in \"for %s\": got %t", jump, header, got)
			}
		}
	}
}

// describeSweep says what holds of the sweep around the call of Close.
func describeSweep(p *flowtest.Package, closing ssa.CallInstruction) string {
	sweep := p.IR.SweepAround(closing)
	if sweep == nil {
		return "none"
	}
	element := closing.Common().Args[0].(ssa.Instruction)
	if part, ok := element.(*ssa.Extract); ok {
		element = part.Tuple.(ssa.Instruction)
	}
	words := []string{"sweep"}
	for word, applies := range map[string]bool{
		"ends-early": sweep.EndsEarly, "returns-early": sweep.ReturnsEarly(), "reads-another": !sweep.Reads(element),
		"skips-turns": !sweep.RunsInEachTurn(closing), "skips-calls": !sweep.RunsInEachCall(),
	} {
		if applies {
			words = append(words, word)
		}
	}
	slices.Sort(words[1:])
	return strings.Join(words, " ")
}

func TestSweeps(t *testing.T) {
	for body, want := range map[string]string{
		"for _, f := range files { f.Close() }":                                 "sweep",
		"for _, f := range byName { f.Close() }":                                "sweep",
		"for _, f := range array { f.Close() }":                                 "sweep",
		"for i := 0; i < len(files); i++ { files[i].Close() }":                  "sweep",
		"for i := range files { others[i].Close() }":                            "sweep reads-another",
		"for range files { files[0].Close() }":                                  "sweep reads-another",
		"for _, f := range files { if choice() { f.Close() } }":                 "sweep skips-turns",
		"if choice() { return }; for _, f := range files { f.Close() }":         "sweep skips-calls",
		"for _, f := range files { if f.Close() != nil { break } }":             "sweep ends-early",
		"for _, f := range files { if f.Close() != nil { return } }":            "sweep ends-early returns-early",
		"defer a(); for _, f := range files { if f.Close() != nil { return } }": "sweep ends-early",
		"for i := 1; i < len(files); i++ { files[i].Close() }":                  "none",
		"for i := 0; i < len(files); i += 2 { files[i].Close() }":               "none",
		"for i := 0; i < 3; i++ { files[i].Close() }":                           "none",
		"for _, f := range files { for choice() { f.Close() } }":                "none",
	} {
		p, fn := build(t, body)
		if got := describeSweep(p, callTo(t, fn, "Close")); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
