// Package flowtest builds the parts of the engine for a package that a test gives as a string.
//
// The package imports nothing, so a test takes milliseconds. [Prelude] declares its handles.
// Tests of any layer may use this package, from an external test package.
package flowtest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"testing"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// Prelude is a second file of each package. Its pairs are "file", "mutex" and "ref".
const Prelude = `package p

type File struct{ fd int }

func Open() (*File, error) { return &File{}, failure() }
func (f *File) Close() error { f.fd = -1; return nil }
func (f *File) Read() int    { return f.fd }

type Mutex struct{ held bool }

func (m *Mutex) Lock()   { m.held = true }
func (m *Mutex) Unlock() { m.held = false }

type Ref struct{ n int }

func NewRef() *Ref      { return &Ref{n: 1} }
func (r *Ref) Retain()  { r.n++ }
func (r *Ref) Release() { r.n-- }

// These have no body, so nothing is known of their results.
func failure() error
func choice() bool
`

const pairs = `
[[pair]]
name = "file"
acquire = "example.com/p.Open"
release = "(*example.com/p.File).Close"

[[pair]]
name = "mutex"
kind = "lock"
acquire = "(*example.com/p.Mutex).Lock"
release = "(*example.com/p.Mutex).Unlock"

[[pair]]
name = "ref"
acquire = "example.com/p.NewRef"
retain = "(*example.com/p.Ref).Retain"
release = "(*example.com/p.Ref).Release"
`

// A Package is a test's source with the engine's parts for it. Functions are summarized as they are asked for.
type Package struct {
	flow.Parts
	Input flow.Input

	t testing.TB
}

// New builds the package example.com/p from declarations, which have no package clause and start on line 1.
// It is analysed at the default panic level.
func New(t testing.TB, declarations string) *Package {
	t.Helper()
	fset := token.NewFileSet()
	var files []*ast.File
	for _, source := range [][2]string{{"p.go", "package p; " + declarations}, {"prelude.go", Prelude}} {
		file, err := parser.ParseFile(fset, source[0], source[1], parser.ParseComments)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	pkg, info, err := ssautil.BuildPackage(new(types.Config), fset, types.NewPackage("example.com/p", "p"), files, 0)
	if err != nil {
		t.Fatal(err)
	}
	config, err := rules.Parse(rules.FileName, []byte(pairs))
	if err != nil {
		t.Fatal(err)
	}
	set, err := config.For(pkg.Pkg, nil)
	if err != nil {
		t.Fatal(err)
	}
	in := flow.Input{
		SSA: pkg, Funcs: declared(pkg, info, files), Rules: set,
		Level: func(token.Pos) rules.Level { return config.Panics }, MaxLevel: config.Panics,
		Imported:        func(types.Object) *summary.Function { return nil },
		ImportedPackage: func(*types.Package) *summary.Package { return new(summary.Package) },
		Standard:        func(*types.Package) bool { return false },
		OtherRules:      func(*types.Package) bool { return false },
	}
	return &Package{flow.NewParts(in), in, t}
}

func declared(pkg *ssa.Package, info *types.Info, files []*ast.File) []*ssa.Function {
	var funcs []*ssa.Function
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok {
				funcs = append(funcs, pkg.Prog.FuncValue(info.Defs[decl.Name].(*types.Func)))
			}
		}
	}
	return append(funcs, pkg.Func("init"))
}

// Func returns the first function or method of that name.
func (p *Package) Func(name string) *ssa.Function {
	p.t.Helper()
	for _, fn := range p.Input.Funcs {
		if fn.Name() == name {
			return fn
		}
	}
	p.t.Fatalf("no function %s", name)
	return nil
}

// Line returns the line of an instruction.
func (p *Package) Line(instr ssa.Instruction) int {
	return p.IR.SSA.Prog.Fset.Position(instr.Pos()).Line
}

// Instrs returns the instructions of fn that have type T, in the order of its blocks.
func Instrs[T ssa.Instruction](fn *ssa.Function) []T {
	var found []T
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if instr, ok := instr.(T); ok {
				found = append(found, instr)
			}
		}
	}
	return found
}
