package directive

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A driver treats facts as go vet does: encoded, and only from direct imports.
type driver struct {
	packages map[string]*types.Package
	facts    map[*types.Package][]byte
}

func newDriver() *driver {
	return &driver{map[string]*types.Package{}, map[*types.Package][]byte{}}
}

func (d *driver) Import(path string) (*types.Package, error) { return d.packages[path], nil }

func (d *driver) collect(t *testing.T, path, text string) ([]rules.Declaration, []finding.Finding) {
	t.Helper()
	fset := token.NewFileSet()
	f, err := parser.ParseFile(fset, "p.go", text, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := (&types.Config{Importer: d, IgnoreFuncBodies: true}).Check(path, fset, []*ast.File{f}, nil)
	if err != nil {
		t.Fatal(err)
	}
	d.packages[path] = pkg
	src, err := source.Load(fset, []*ast.File{f})
	if err != nil {
		t.Fatal(err)
	}
	pass := &analysis.Pass{
		Pkg: pkg,
		ImportPackageFact: func(from *types.Package, fact analysis.Fact) bool {
			return slices.Contains(pkg.Imports(), from) && gob.NewDecoder(bytes.NewReader(d.facts[from])).Decode(fact) == nil
		},
		ExportPackageFact: func(fact analysis.Fact) {
			var buf bytes.Buffer
			if err := gob.NewEncoder(&buf).Encode(fact); err != nil {
				t.Fatal(err)
			}
			d.facts[pkg] = buf.Bytes()
		},
	}
	all, findings := Collect(pass, src)
	Export(pass, all)
	return all, findings
}

const pool = `package pool

type Buffer[T any] struct{}

// Get returns a buffer.
//
//pairlint:acquire
func Get() (*Buffer[byte], error)

//pairlint:release repeat uses=Bytes // a remark
func (b *Buffer[T]) Free() {}

type Gate interface {
	//pairlint:acquire kind=lock
	Enter() error
	Leave() //pairlint:release
}

//pairlint:takes b ok="err == nil"
//pairlint:ignore leak it is read elsewhere
func Push(n int, b *Buffer[byte]) (err error)

//pairlint:acquire slot value=*out ok=result==0
func Reserve(out *int) int

//pairlint:release slot
func Return(int)

//pairlint:acquire libc.memory
func Text() *byte
`

func TestDeclarations(t *testing.T) {
	got, findings := newDriver().collect(t, "a.org/pool", pool)
	want := []rules.Declaration{
		{Func: "a.org/pool.Get", Verb: "acquire", Pair: "a.org/pool.Buffer"},
		{Func: "(*a.org/pool.Buffer[T]).Free", Verb: "release", Pair: "a.org/pool.Buffer", Repeat: true, Uses: "Bytes"},
		{Func: "(a.org/pool.Gate).Enter", Verb: "acquire", Pair: "a.org/pool.Gate", Kind: "lock"},
		{Func: "(a.org/pool.Gate).Leave", Verb: "release", Pair: "a.org/pool.Gate"},
		{Func: "a.org/pool.Push", Verb: "takes", Value: "arg1", OK: "result0 == nil"},
		{Func: "a.org/pool.Reserve", Verb: "acquire", Pair: "a.org/pool.slot", Value: "*arg0", OK: "result==0"},
		{Func: "a.org/pool.Return", Verb: "release", Pair: "a.org/pool.slot"},
		{Func: "a.org/pool.Text", Verb: "acquire", Pair: "libc.memory", Extends: true},
	}
	if !slices.Equal(got, want) || findings != nil {
		t.Errorf(" got %+v\nwant %+v\nfindings %+v", got, want, findings)
	}
}

func TestDeclarationsReachIndirectImporters(t *testing.T) {
	d := newDriver()
	own, _ := d.collect(t, "a.org/pool", pool)
	d.collect(t, "a.org/left", "package left\nimport _ \"a.org/pool\"")
	d.collect(t, "a.org/right", "package right\nimport \"a.org/pool\"\n//pairlint:borrow\nfunc Peek() *pool.Buffer[byte]")
	decls, _ := d.collect(t, "a.org/app", "package app\nimport (_ \"a.org/left\"; _ \"a.org/right\")")
	if len(decls) != len(own)+1 {
		t.Errorf("got %d declarations, want each of %d once", len(decls), len(own)+1)
	}

	config, err := rules.Load("")
	if err != nil {
		t.Fatal(err)
	}
	set, err := config.For(d.packages["a.org/app"], decls)
	if err != nil {
		t.Fatal(err)
	}
	for fn, want := range map[[2]string]string{
		{"a.org/pool", "Get"}:   "acquire a.org/pool.Buffer true",
		{"a.org/right", "Peek"}: "borrow a.org/pool.Buffer true",
		{"a.org/pool", "Text"}:  "acquire libc.memory false",
	} {
		ops := set.Lookup(rules.Callee{Func: d.packages[fn[0]].Scope().Lookup(fn[1]).(*types.Func)}).Ops
		if len(ops) != 1 || fmt.Sprint(ops[0].Role, " ", ops[0].Pair.Name, " ", ops[0].Pair.Repeat) != want {
			t.Errorf("%s: %+v, want %s", fn, ops, want)
		}
	}
}

func TestKindMayBeStatedOnAnyFunction(t *testing.T) {
	decls, findings := newDriver().collect(t, "p", `package p
		type Gate struct{}
		//pairlint:acquire
		func (*Gate) Enter() error
		//pairlint:release kind=lock
		func (*Gate) Leave()`)
	if len(decls) != 2 || findings != nil {
		t.Errorf("%+v, %+v", decls, findings)
	}
}

func TestFindings(t *testing.T) {
	const head = "package p\ntype T struct{}\n//pairlint:release owed=always\nfunc (*T) Free()\n"
	const newT = "\nfunc New(n int) *T"
	for text, want := range map[string]string{
		"//pairlint:acquiree" + newT:                           `unknown verb "acquiree"; did you mean "acquire"?`,
		"//pairlint: acquire" + newT:                           "no space",
		"// pairlint:acquire" + newT:                           "write exactly //pairlint:acquire",
		"/* pairlint:acquire */\nvar New func() *T":            "in the doc comment of a function",
		"//pairlint:acquire valeu=result" + newT:               `did you mean "value"?`,
		"//pairlint:acquire T repaet" + newT:                   `did you mean "repeat"?`,
		"//pairlint:acquire effect=commits" + newT:             "only a release has an effect",
		"//pairlint:release effect=detach\nfunc (*T) Take()":   `did you mean "detaches"?`,
		"//pairlint:release n effect=detaches\nfunc Take(int)": "has no //pairlint:release",
		"//pairlint:acquire repeat=true" + newT:                "is a flag",
		"//pairlint:acquire ok=result != nil" + newT:           "needs quotes",
		"//pairlint:acquire ok=\"result" + newT:                "not closed",
		"//pairlint:acquire value=arg0 value=n" + newT:         "given twice",
		"//pairlint:acquire value=arg1" + newT:                 "has 1 parameters",
		"//pairlint:acquire kind=refcont" + newT:               `did you mean "refcount"?`,
		"//pairlint:acquire owed=never" + newT:                 "contradicts owed=always",
		"//pairlint:acquire other" + newT:                      "the pair p.other has no //pairlint:release",
		"//pairlint:acquire libc.memroy" + newT:                `did you mean "libc.memory"?`,
		"//pairlint:acquire libc.memory repeat" + newT:         "defined elsewhere",
		"//pairlint:acquire\n" + newT:                          "must be in the doc comment",
		"//pairlint:acquire\nvar New func() *T":                "must be in the doc comment",
		"//pairlint:acquire\nfunc New() int":                   "name the pair",
		"//pairlint:takes\nfunc Put(a, b *T)":                  "name the parameter",
		"//pairlint:takes a kind=lock\nfunc Put(a, b *T)":      "takes has no key kind",
		"//pairlint:retain kind=lock\nfunc (*T) Keep() int":    "must have kind=refcount",
	} {
		decls, findings := newDriver().collect(t, "p", head+text)
		if len(decls) != 1 || len(findings) != 1 || findings[0].Check != finding.Directive || !strings.Contains(findings[0].Message, want) {
			t.Errorf("%s:\n got %+v\nwant %s", text, findings, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{`acquire slot value=*arg0 ok="result == 0" repeat`, "takes a, b // c", `release "`, ""} {
		f.Add(seed)
	}
	param := types.NewTuple(types.NewParam(0, nil, "a", types.NewPointer(types.Typ[types.Int])))
	sig := types.NewSignatureType(nil, nil, nil, param, param, false)
	f.Fuzz(func(t *testing.T, text string) {
		d, err := parse(prefix + text)
		if err != nil {
			return
		}
		if remarked, err := parse(prefix + text + " // remark"); err != nil || remarked != d {
			t.Errorf("a remark changes %q to %+v, %v", text, remarked, err)
		}
		d.Func, d.Value = "p.F", numbered(d.Value, sig)
		if handle, err := d.Check(sig); err != nil && handle != nil {
			t.Errorf("%q has both a handle and the error %v", text, err)
		}
	})
}
