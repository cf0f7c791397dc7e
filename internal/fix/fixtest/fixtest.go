// Package fixtest type-checks a function from a string, for the tests of the packages that read one.
package fixtest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

const prelude = `
type H struct{ n int }
type Box struct{ h *H }

func (*H) Close() {}
func open() (*H, error)
func step() error
func unknown(any)
func here()

var (
	errEnd error
	global *H
	boxes  []*Box
	count  int
)
`

const pairs = `version = 1
[[pair]]
name = "handle"
acquire = "example.com/p.open"
release = "(*example.com/p.H).Close"
`

// Text returns that of the file of [Function].
func Text(body string, more ...string) string {
	return "package p\nfunc f(p bool) {" + body + "\n}" + prelude + strings.Join(more, "\n")
}

// Function returns "func f(p bool) { body }" in a package that has the prelude and more declarations.
func Function(t *testing.T, body string, more ...string) *syntax.Tree {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", Text(body, more...), 0)
	if err != nil {
		t.Fatal(err)
	}
	p := &syntax.Package{
		Files:    []*ast.File{file},
		Standard: func(*types.Package) bool { return false },
		Summary:  func(*types.Func) *summary.Function { return nil },
		Info:     syntax.NewInfo(),
	}
	if p.Types, err = new(types.Config).Check("example.com/p", fset, p.Files, p.Info); err != nil {
		t.Fatal(err)
	}
	config, err := rules.Parse(rules.FileName, []byte(pairs))
	if err != nil {
		t.Fatal(err)
	}
	if p.Rules, err = config.For(p.Types, nil); err != nil {
		t.Fatal(err)
	}
	return syntax.NewTree(p, file.Decls[0])
}
