package check_test

import (
	"flag"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/check"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/rules"
)

var every = flag.Int("every", 5, "analyse one in `n` of the compiler's test programs")

// The compiler's own tests use every corner of the language. Few acquire
// anything, so all their functions are summarized, wanted or not.
func TestCompilerTestPrograms(t *testing.T) {
	config, err := rules.Load("")
	if err != nil {
		t.Fatal(err)
	}
	fset := token.NewFileSet()
	imports := importer.ForCompiler(fset, "gc", nil)
	analysed := 0
	for i, path := range compilerTests(t) {
		if i%*every != 0 {
			continue
		}
		pass := typeCheck(fset, imports, path)
		if pass == nil {
			continue
		}
		analysed++
		for _, level := range []rules.Level{rules.None, rules.Visible, rules.Dynamic, rules.All} {
			t.Run(filepath.Base(path)+"/"+level.String(), func(t *testing.T) { summarizeAll(t, pass, config.WithPanics(level)) })
		}
	}
	if analysed == 0 {
		t.Fatal("no program type-checks")
	}
	t.Logf("%d programs", analysed)
}

func compilerTests(t *testing.T) []string {
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	err = filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "test"), func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ".go") {
			paths = append(paths, path)
		}
		return err
	})
	if err != nil {
		t.Skipf("this Go installation lacks the compiler's tests: %v", err)
	}
	return paths
}

// typeCheck returns a pass with no facts for a file, or nil if that is no package by itself.
func typeCheck(fset *token.FileSet, imports types.Importer, path string) *analysis.Pass {
	file, err := parser.ParseFile(fset, path, nil, parser.ParseComments)
	if err != nil {
		return nil
	}
	info := &types.Info{
		Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
		Implicits: map[ast.Node]types.Object{}, Instances: map[*ast.Ident]types.Instance{}, Scopes: map[ast.Node]*types.Scope{},
		Selections: map[*ast.SelectorExpr]*types.Selection{}, FileVersions: map[*ast.File]string{},
	}
	pkg, err := (&types.Config{Importer: imports}).Check("example.com/test", fset, []*ast.File{file}, info)
	if err != nil {
		return nil
	}
	return &analysis.Pass{
		Fset: fset, Files: []*ast.File{file}, Pkg: pkg, TypesInfo: info,
		ImportObjectFact:  func(types.Object, analysis.Fact) bool { return false },
		ImportPackageFact: func(*types.Package, analysis.Fact) bool { return false },
		ExportPackageFact: func(analysis.Fact) {},
	}
}

func summarizeAll(t *testing.T, pass *analysis.Pass, config *rules.Config) {
	defer func() {
		if v := recover(); v != nil {
			t.Errorf("panic: %v", v)
		}
	}()
	src, err := source.Load(pass.Fset, pass.Files)
	if err != nil {
		t.Fatal(err)
	}
	in, _, err := check.Input(pass, src, config)
	if err != nil {
		t.Fatal(err)
	}
	in.Callable = func(*types.Func) bool { return true }
	for _, fault := range flow.Analyze(in).Faults {
		t.Errorf("%v: %s", fault.Func, fault.Message)
	}
}
