package ir_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/ir"
)

func TestLiveness(t *testing.T) {
	for body, want := range map[string]bool{ // whether r is live at the call of a
		"r := NewRef(); a(); r.Release()":                                    true,
		"r := NewRef(); r.Release(); a()":                                    false,
		"r := NewRef(); a(); if choice() { r.Release() }":                    true,
		"r := NewRef(); if choice() { a() } else { r.Release() }":            false,
		"r := NewRef(); for choice() { r.Retain(); a() }":                    true,
		"for choice() { r := NewRef(); r.Retain(); if choice() { a() } }":    false,
		"r := NewRef(); var s *Ref; if choice() { a(); s = r }; s.Release()": true,
		"r := NewRef(); s := r; if choice() { a(); s = nil }; s.Release()":   false,
	} {
		p, fn := build(t, body)
		code, at := p.IR.Body(fn), callTo(t, fn, "a")
		if got := code.LiveAt(code.Info(callTo(t, fn, "NewRef").Value()), at.Block(), code.Position(at)); got != want {
			t.Errorf("%s: live = %t", body, got)
		}
	}
}

func TestANamedResultIsAlwaysLiveInAFunctionThatDefers(t *testing.T) {
	p := flowtest.New(t, "func f() (err error) { defer a(); panic(1) }"+marks)
	fn := p.Func("f")
	if result := flowtest.Instrs[*ssa.Alloc](fn)[0]; !p.IR.Body(fn).Info(result).Always {
		t.Errorf("%v is not always live", result)
	}
}

func TestABodyIsKeptUntilItIsDropped(t *testing.T) {
	p, fn := build(t, "")
	first := p.IR.Body(fn)
	if p.IR.Body(fn) != first {
		t.Error("the body is made twice")
	}
	p.IR.DropBody(fn)
	if again := p.IR.Body(fn); again == first || again.ID != first.ID {
		t.Errorf("after DropBody: same body = %t, same ID = %t", again == first, again.ID == first.ID)
	}
}

func TestPrecedesAndDeciding(t *testing.T) {
	tests := []struct {
		body     string
		precedes bool // a precedes b
		deciding int  // conditions, for b
	}{
		{"a(); b()", true, 0},
		{"b(); a()", false, 0},
		{"if choice() { a() }; b()", false, 0},
		{"a(); if choice() { b() }", true, 1},
		{"if choice() { return }; a(); if choice() { b() }", true, 2},
	}
	for _, test := range tests {
		p, fn := build(t, test.body)
		a, b := callTo(t, fn, "a"), callTo(t, fn, "b")
		precedes, deciding := p.IR.Precedes(a, b), len(ir.Deciding(b.Block()))
		if precedes != test.precedes || deciding != test.deciding {
			t.Errorf("%s: Precedes = %t, with %d deciding conditions", test.body, precedes, deciding)
		}
	}
}

func TestABlockSetSpansWords(t *testing.T) {
	_, fn := build(t, strings.Repeat("if choice() { n++ }\n", 40)+"if choice() { a() } else { b() }")
	a, b := callTo(t, fn, "a").Block(), callTo(t, fn, "b").Block()
	set := ir.NewBlockSet(fn)
	set.AddBackward(a, fn.Blocks[0])
	for block, want := range map[*ssa.BasicBlock]bool{a: true, fn.Blocks[1]: true, b: false, fn.Blocks[0]: false} {
		if set.Has(block) != want {
			t.Errorf("Has(block %d) = %t", block.Index, !want)
		}
	}
}
