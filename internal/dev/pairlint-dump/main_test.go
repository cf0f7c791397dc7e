package main

import (
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
)

func TestTracerPicksByName(t *testing.T) {
	p := flowtest.New(t, `func f() { func() {}() }; func g() {}`)
	for name, want := range map[string]string{"f": "f\nf$1\n", "example.com/p.g": "g\n", "Close": "Close\n", "h": ""} {
		var got strings.Builder
		for _, fn := range []*ssa.Function{p.Func("f"), p.Func("f").AnonFuncs[0], p.Func("g"), p.Func("Close")} {
			if trace := tracer(name, &got)(fn); trace != nil {
				trace(fn.Name())
			}
		}
		if got.String() != want {
			t.Errorf("-trace %s gives %q, want %q", name, got.String(), want)
		}
	}
	if tracer("", new(strings.Builder)) != nil {
		t.Error("there is a tracer without a name")
	}
}
