package rules

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

// A world holds packages that a test made from source, by path.
type world map[string]*types.Package

func (w world) Import(path string) (*types.Package, error) {
	if w[path] == nil {
		return nil, fmt.Errorf("no package %s", path)
	}
	return w[path], nil
}

// add type-checks a package, whose functions need no bodies.
func (w world) add(t testing.TB, path, source string) *types.Package {
	t.Helper()
	fset := token.NewFileSet()
	f, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: w, IgnoreFuncBodies: true}
	if w[path], err = config.Check(path, fset, []*ast.File{f}, nil); err != nil {
		t.Fatal(err)
	}
	return w[path]
}

// callee returns the callee for "F" or "T.M" of pkg. For "C.f" it takes the signature of the Go function f.
func callee(t testing.TB, pkg *types.Package, name string) Callee {
	t.Helper()
	head, method, isMethod := strings.Cut(name, ".")
	if head == "C" {
		return Callee{C: method, Sig: callee(t, pkg, method).Sig}
	}
	obj := pkg.Scope().Lookup(head)
	if obj == nil {
		t.Fatalf("no %s in the fixture", head)
	}
	var c Callee
	if isMethod {
		recv := obj.Type()
		var path []int
		if obj, path, _ = types.LookupFieldOrMethod(recv, true, pkg, method); len(path) > 1 {
			c.Outer = []types.Type{types.NewPointer(recv)}
		}
	}
	c.Func = obj.(*types.Func)
	c.Sig = c.Func.Signature()
	return c
}

func mustParse(t testing.TB, text string) *Config {
	t.Helper()
	c, err := Parse("rules.toml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func mustSet(t testing.TB, text string, pkg *types.Package, decls ...Declaration) *Set {
	t.Helper()
	s, err := mustParse(t, text).For(pkg, decls)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// opsText returns text such as "acquire db *arg1 if result == 0".
func opsText(m Match) string {
	var all []string
	for _, op := range m.Ops {
		text := fmt.Sprintf("%s %s %s", op.Role, op.Pair.Name, op.Value)
		if op.OK != nil {
			text += fmt.Sprintf(" if %s %s %d", op.OK.Of, op.OK.Op, op.OK.Value)
		}
		if op.Owner != nil {
			text += " of " + op.Owner.String()
		}
		if op.Count != nil {
			text += " times " + op.Count.String()
		}
		all = append(all, text)
	}
	return strings.Join(all, "; ")
}

func wantOps(t *testing.T, s *Set, pkg *types.Package, want map[string]string) {
	t.Helper()
	for name, ops := range want {
		if got := opsText(s.Lookup(callee(t, pkg, name))); got != ops {
			t.Errorf("%s:\n got %q\nwant %q", name, got, ops)
		}
	}
}
