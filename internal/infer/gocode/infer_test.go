package gocode_test

import (
	"fmt"
	"go/types"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/infer/gocode"
)

// infer returns a line for each declaration that is inferred from a package that imports nothing.
func infer(t *testing.T, source string) string {
	t.Helper()
	p := flowtest.New(t, source)
	var lines []string
	input := gocode.Input{SSA: p.Input.SSA, Funcs: p.Input.Funcs, Rules: p.Input.Rules, Yields: func(*types.Func) bool { return false }}
	for _, d := range gocode.Infer(input) {
		name := d.Func[strings.LastIndexByte(d.Func, '.')+1:]
		lines = append(lines, strings.Join(strings.Fields(fmt.Sprintln(d.Verb, name, d.Value, d.Kind, d.Owed, d.Parent)), " "))
	}
	return strings.Join(lines, "; ")
}

func TestInfer(t *testing.T) {
	const types = "type P struct { mu Mutex; n int; kids map[*T]bool; last *T }; type T struct { p *P; f *File; quit chan int; n int };"
	for name, test := range map[string]struct{ source, want string }{
		"a lock": {
			`func (p *P) Get() *T { p.mu.Lock(); return &T{p: p} }; func (t *T) Close() { t.p.mu.Unlock() }`,
			"acquire Get always; release Close",
		},
		"a lock that is given up at once": {
			`func (p *P) Get() *T { p.mu.Lock(); defer p.mu.Unlock(); return &T{p: p} }; func (t *T) Close() { t.p.mu.Lock(); t.p.mu.Unlock() }`,
			"",
		},
		"a count that only a failure lowers": {
			`func (p *P) Get() (*T, error) { p.n++; if err := failure(); err != nil { p.n--; return nil, err }; return &T{p: p}, nil }
			func (t *T) Close() { t.p.n-- }`,
			"acquire Get always recv; release Close",
		},
		"a count of its own": {`func New() *T { t := new(T); t.n++; return t }; func (t *T) Close() { t.n-- }`, ""},
		"a registry, and a release by the parent": {
			`func (p *P) Get() *T { t := new(T); p.kids[t] = true; return t }; func (p *P) Unregister(t *T) { delete(p.kids, t) }`,
			"acquire Get always recv; release Unregister arg0",
		},
		"a goroutine that is given its channel": {
			`func loop(c chan int) { for range c {} }
			func New() *T { c := make(chan int); go loop(c); return &T{quit: c} }; func (t *T) Stop() { close(t.quit) }`,
			"acquire New always; release Stop",
		},
		"a channel for which nothing waits": {`func New() *T { return &T{quit: make(chan int)} }; func (t *T) Stop() { close(t.quit) }`, ""},
		"an owner, but not a wrapper": {
			`func Wrap(f *File) *T { return &T{f: f} }; func New() *T { f, _ := Open(); return Wrap(f) }; func (t *T) Close() { t.f.Close() }`,
			"acquire New always; release Close",
		},
		"what its maker keeps": {
			`func (p *P) Get() *T { f, _ := Open(); t := &T{f: f}; p.last = t; return t }; func (t *T) Close() { t.f.Close() }`,
			"",
		},
		"a doc comment that waives": {
			"\n// New opens it. There is no need to close it.\nfunc New() *T { f, _ := Open(); return &T{f: f} }; func (t *T) Close() { t.f.Close() }",
			"",
		},
		"references": {
			`func (t *T) Ref() { t.n++ }; func (t *T) Unref() { t.n-- }; func (p *P) Last() *T { p.last.Ref(); return p.last }`,
			"acquire Last refcount always; release Unref; retain Ref",
		},
		"a returned function": {`func (p *P) Enter() func() { p.n++; return func() { p.n-- } }`, "acquire Enter always recv"},
		"recursion": {
			`func New(n int) *T { if n > 0 { return New(n - 1) }; f, _ := Open(); return &T{f: f} }; func (t *T) Close() { t.f.Close(); t.p.last.Close() }`,
			"acquire New always; release Close",
		},
	} {
		if got := infer(t, types+test.source); got != test.want {
			t.Errorf("%s: %q, want %q", name, got, test.want)
		}
	}
}
