package model_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

// describe says where a site comes from, and what is special about it.
func describe(st *model.Site) string {
	words := []string{st.Pair.Name}
	for _, trait := range []struct {
		applies bool
		word    string
	}{
		{st.Acquire != nil, "summary"}, {st.Callback != nil, "callback"}, {st.FillsArgument(), "fills"},
		{st.Keyed, "on:" + st.Name}, {st.IsGuessed(), "guessed"}, {st.Makes, "makes"}, {!st.CountsFromZero(), "counted-before"},
	} {
		if trait.applies {
			words = append(words, trait.word)
		}
	}
	return strings.Join(words, " ")
}

const helpers = `
type T struct {
	mu       Mutex
	ref      *Ref
	file     *File
	slots    chan struct{}
	openFile func() (*File, error)
}
type Source interface {
	DialAgain() (*File, error)
	Opener() (*File, error)
	Open() *File
	Count() (int, error)
}
func newT() *T { return &T{slots: make(chan struct{}, 2)} }
func wrapped() (*File, error) { return Open() }
func fill(out **Ref) { *out = NewRef() }
func (t *T) lock() { t.mu.Lock() }
func (t *T) unlock() { t.mu.Unlock() }
func now(run func()) { run() }
func later(run func()) { pending = run }
var pending func()
func retry[V any](try func() (V, error)) (V, error) { return try() }
func cached[V any](cache map[int]V, try func() (V, error)) (V, error) { return try() }
`

func build(t *testing.T, body string) (*flowtest.Package, *ssa.Function) {
	t.Helper()
	p := flowtest.New(t, "func f(t *T, source Source, create, find func() (*File, error)) {\n"+body+"\n}"+helpers)
	return p, p.Func("f")
}

func TestSites(t *testing.T) {
	for body, want := range map[string]string{
		// By a rule.
		"Open(); NewRef()":      "file, ref",
		"t.file.Close()":        "",
		"t.mu.Lock()":           "mutex on:mu",
		"defer t.mu.Lock()":     "mutex on:mu",
		"go t.mu.Lock()":        "",
		"l := t.mu.Lock; l()":   "mutex on:mu",
		"t.ref.Retain()":        "ref on:ref counted-before",
		"t.slots <- struct{}{}": "sync.semaphore on:slots guessed counted-before",
		"<-t.slots":             "",

		// By a summary.
		"wrapped()":            "file summary",
		"var r *Ref; fill(&r)": "ref summary fills",
		"t.lock()":             "mutex summary on:mu",

		// In a literal.
		"func() { t.mu.Lock() }()":                                "mutex on:mu",
		"go func() { t.mu.Lock() }()":                             "",
		"var r *Ref; now(func() { r = NewRef() }); r.Release()":   "ref summary callback fills",
		"var r *Ref; later(func() { r = NewRef() }); r.Release()": "",
		"retry(func() (*File, error) { return Open() })":          "file summary",
		"retry(wrapped)":       "file summary",
		"cached(nil, wrapped)": "",

		// Presumed.
		"create()":           "file guessed makes",
		"find()":             "file guessed",
		"t.openFile()":       "file guessed makes",
		"source.DialAgain()": "file guessed makes",
		"source.Opener()":    "file guessed",
		"source.Open()":      "",
		"source.Count()":     "",
		"defer create()":     "",
	} {
		p, fn := build(t, body)
		var sites []string
		for _, st := range p.Model.Sites(fn) {
			sites = append(sites, describe(st))
		}
		if got := strings.Join(sites, ", "); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestOriginIsTheFunctionOfTheRule(t *testing.T) {
	for _, body := range []string{"Open()", "wrapped()"} {
		p, fn := build(t, body)
		if got := p.Model.Sites(fn)[0].Origin(); got != "example.com/p.Open" {
			t.Errorf("%s: got %q", body, got)
		}
	}
}

func TestLocate(t *testing.T) {
	for body, want := range map[string]int{ // the blocks that lead to the site
		"Open()":                              1,
		"if choice() { Open() }":              2,
		"if choice() { func() { Open() }() }": 2,
		"g := func() { Open() }; g(); g()":    0,
		"defer func() { Open() }()":           0,
	} {
		p, fn := build(t, body)
		st := p.Model.Sites(fn)[0]
		p.Model.Locate(st, fn)
		ahead := slices.DeleteFunc(slices.Clone(fn.Blocks), func(b *ssa.BasicBlock) bool { return !st.Ahead.Has(b) })
		if len(ahead) != want || (p.Model.Anchor(st, fn) == nil) != (want == 0) {
			t.Errorf("%s: anchored at %v, with the blocks %v", body, p.Model.Anchor(st, fn), ahead)
		}
	}
}

func TestConcernsAnother(t *testing.T) {
	tests := []struct {
		deferred, lock string
		want           bool
	}{
		{"t.mu.Unlock()", "other", true},
		{"t.mu.Unlock()", "mu", false},
		{"t.mu.Unlock()", "", false},
		{"new(Mutex).Unlock()", "other", false},
		{"t.file.Close()", "other", false},
		{"t.unlock()", "other", false},
	}
	for _, test := range tests {
		p, fn := build(t, "defer "+test.deferred)
		if got := p.Model.ConcernsAnother(test.lock, flowtest.Instrs[*ssa.Defer](fn)[0]); got != test.want {
			t.Errorf("defer %s, for the lock %q: got %t", test.deferred, test.lock, got)
		}
	}
}

func TestLocksOfOneNameInTwoStructsDiffer(t *testing.T) {
	p := flowtest.New(t, "type A struct{ mu Mutex }; type B struct{ mu Mutex }")
	lock := func(name string) model.LockID {
		return p.Model.LockAt(summary.Place{Root: summary.Param}.Then(*p.IR.FieldStep(p.IR.SSA.Type(name).Type(), 0)))
	}
	if a, b := lock("A"), lock("B"); a == b || a.Name != "mu" || a != lock("A") {
		t.Errorf("the locks are %v and %v", a, b)
	}
}
