package proptest

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// executeCases are bodies whose faults are known: each is marked on its line.
var executeCases = []struct{ name, results, call, body, undecided string }{
	{name: "early return", body: `
		h, err := res.Open() // leak
		if err != nil || oracle.Choose() { return }
		h.Free()`},
	{name: "failed acquire", body: `
		h, err := helper.Prepare()
		if err != nil { h.Free(); h.Free(); return }
		h.Free()`},
	{name: "leak outranks panic-leak", body: `
		h := helper.Get() // leak
		helper.Check3()
		_ = helper.Consume(h)`},
	{name: "recovered panic", body: `
		h := res.Get() // panic-leak
		func() {
			defer func() { _ = recover() }()
			helper.FreeUnlessPanic(h)
		}()`},
	{name: "panic that a helper contains", body: `
		h := res.Get() // leak
		if helper.Try() == nil { h.Free() }`},
	{name: "Goexit", body: `
		a := res.Get()
		defer a.Free()
		b := res.Get() // panic-leak
		defer func() { if recover() != nil { b.Free() } }()
		if oracle.Choose() { runtime.Goexit() }
		b.Free()`},
	{name: "lines of double releases", body: `
		h := res.Get()
		defer h.Free() // double-release
		defer func() {
			h.Free() // double-release
		}()
		free := h.Free
		h.Free()
		helper.FreeIfSet(h) // double-release
		free() // double-release`},
	{name: "third iteration", body: `
		var a, b *res.Handle
		for range helper.Steps {
			a, b = b, res.Get() // leak
		}
		a.Free()
		b.Free()`},
	{name: "surplus count", body: `
		b := res.NewBlob() // leak
		b.Retain()
		helper.Drop(b)`},
	{name: "count below zero", body: `
		b := res.NewBlob()
		b.Retain()
		b.Release()
		b.Release()
		b.Release() // double-release`},
	{name: "lock", body: `
		mu := explore.Mutex()
		if !mu.TryLock() { return }
		mu.Unlock()
		mu.Lock() // leak
		if oracle.Choose() { return }
		mu.Unlock()
		mu.Unlock() // double-release`},
	{name: "handed over", results: "(*helper.Owner, error)", call: "explore.TakeOwner(%s())", body: `
		o := &helper.Owner{A: res.Get()} // leak
		o.A = res.Get()
		o.B = res.Get()
		return o, nil`},
	{name: "beside an error", results: "(*res.Handle, error)", call: "explore.TakeHandle(%s())",
		undecided: "returned beside an error", body: `
		return res.Get(), res.Step()`},
	{name: "use", undecided: "use after release", body: `
		h := res.Get()
		h.Free()
		helper.Peek(h)`},
	{name: "slice element", undecided: "double release through a slice or a named closure", body: `
		h := res.Get()
		helper.FreeAll([]*res.Handle{h}) ` + vagueMark + `
		h.Free()`},
	{name: "unlock first", undecided: "release of what the caller holds", body: `
		explore.Mutex().Unlock()`},
	{name: "wide", undecided: "too many runs", body: `
		for range 20 { oracle.Choose() }`},
	{name: "deep", undecided: "too many iterations", body: `
		n := 0
		for oracle.More() { n++ }
		if n == oracle.MaxIterations { res.Get() }`},
}

func TestExecuteObservesKnownFaults(t *testing.T) {
	var funcs []Func
	for i, c := range executeCases {
		name := fmt.Sprint("F", i)
		f := Func{Name: name, Source: fmt.Sprintf("func %s() %s {%s\n}\n", name, c.results, c.body), Call: name + "()"}
		if c.call != "" {
			f.Call = fmt.Sprintf(c.call, name)
		}
		funcs = append(funcs, f)
	}
	funcs = append(funcs, Func{Name: "Tree", Call: "Tree()",
		Source: "func Tree() { _ = oracle.Choose() && oracle.Choose(); oracle.Choose() }"})
	outcomes, err := Execute(t.Context(), funcs)
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range executeCases {
		got, want := outcomes[i], marked(funcs[i].Source)
		if !slices.Equal(got.Faults, want) || got.Undecided != c.undecided {
			t.Errorf("%s: got %v, undecided %q; want %v, undecided %q", c.name, got.Faults, got.Undecided, want, c.undecided)
		}
	}
	if runs := outcomes[len(executeCases)].Runs; runs != 6 {
		t.Errorf("Tree ran %d times, want once for each of its 6 sequences", runs)
	}
}

func marked(source string) []Fault {
	var faults []Fault
	for i, text := range strings.Split(source, "\n") {
		if _, check, ok := strings.Cut(text, "// "); ok && !strings.HasSuffix(text, vagueMark) {
			faults = append(faults, Fault{i + 1, check})
		}
	}
	return faults
}
