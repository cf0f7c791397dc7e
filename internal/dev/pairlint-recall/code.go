package main

import (
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"slices"

	"golang.org/x/tools/go/packages"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/rules"
)

// A code is what is known of a target's packages, less their tests.
type code struct {
	functions map[types.Object]*function
	releases  []*release
	onlyOwn   bool
}

type file struct {
	name string // of the original
	text string
}

// A function is a declared one, with the literals in it.
type function struct {
	object      *types.Func
	file        *file
	first, last int            // lines
	mentions    []types.Object // functions and fields
}

func (fn *function) holds(f report.Finding) bool {
	return f.Start.File == fn.file.name && fn.first <= f.Start.Line && f.Start.Line <= fn.last
}

// load reads the target's code. If pairs names a rule file, only the pairs that it defines have releases.
func load(ctx context.Context, w *workspace, pairs string) (*code, error) {
	config, err := w.From(w.image).LoadRules(w.image)
	if pairs != "" {
		config, err = rules.Load(pairs)
	}
	if err != nil {
		return nil, err
	}
	pkgs, err := packages.Load(&packages.Config{
		Context: ctx, Mode: packages.LoadSyntax, Dir: w.image, Env: w.env, BuildFlags: w.buildFlags(),
	}, w.patterns...)
	if err != nil {
		return nil, err
	}
	c := &code{functions: map[types.Object]*function{}, onlyOwn: pairs != ""}
	for _, pkg := range pkgs {
		if err := c.addPackage(w, config, pkg); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// buildFlags leaves the tags of GOFLAGS in force if the target has none.
func (t *target) buildFlags() []string {
	if t.Tags == "" {
		return nil
	}
	return []string{"-tags=" + t.Tags}
}

func (c *code) addPackage(w *workspace, config *rules.Config, pkg *packages.Package) error {
	if len(pkg.Errors) > 0 {
		return pkg.Errors[0]
	}
	// Otherwise pairlint would read the originals, and seem to miss every deletion.
	if !w.mirror.Holds(pkg.Dir) {
		return fmt.Errorf("%s cannot be mirrored: name it by a relative path, from its own module", pkg.PkgPath)
	}
	set, err := config.For(pkg.Types, nil)
	if err != nil {
		return err
	}
	src, err := source.Load(pkg.Fset, pkg.Syntax)
	if err != nil {
		return err
	}
	for _, f := range src.Files {
		text, err := os.ReadFile(f.Name)
		if err != nil {
			return err
		}
		s := &scanner{pkg: pkg, rules: set, onlyOwn: c.onlyOwn, file: &file{name: w.original(f.Name), text: string(text)}}
		if f.IsCgo() {
			s.written = cgo.Calls(f.Typed, f.Original)
		}
		for typed, original := range declarations(f) {
			fn, releases := s.scan(typed, original)
			c.functions[fn.object] = fn
			if f.IsGenerated() || config.Excluded(f.Name) {
				continue
			}
			isSilenced := func(r *release) bool { return config.Disabled(f.Name, leak, r.pair) }
			c.releases = append(c.releases, slices.DeleteFunc(releases, isSilenced)...)
		}
	}
	return nil
}

// declarations maps each function with a body, as type-checked, to the same as written. cgo keeps their order.
func declarations(f *source.File) map[*ast.FuncDecl]*ast.FuncDecl {
	written := withBodies(f.Original)
	decls := map[*ast.FuncDecl]*ast.FuncDecl{}
	for i, typed := range withBodies(f.Typed) {
		decls[typed] = written[i]
	}
	return decls
}

func withBodies(f *ast.File) (decls []*ast.FuncDecl) {
	for _, decl := range f.Decls {
		if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
			decls = append(decls, decl)
		}
	}
	return decls
}

// candidates returns the releases of the functions that have none of the findings, in the order of the source.
func (c *code) candidates(findings []report.Finding) []*release {
	hasFinding := func(r *release) bool { return slices.ContainsFunc(findings, r.fn.holds) }
	return slices.SortedFunc(slices.Values(slices.DeleteFunc(slices.Clone(c.releases), hasFinding)), (*release).compare)
}

// interfere reports whether deleting either release can change what is reported in the function of the other.
func (c *code) interfere(a, b *release) bool { return c.bearsOn(a, b.fn) || c.bearsOn(b, a.fn) }

func (c *code) bearsOn(r *release, fn *function) bool {
	seen := map[types.Object]bool{}
	var leadsToRelease func(types.Object) bool
	leadsToRelease = func(o types.Object) bool {
		if o == r.fn.object || slices.Contains(r.owned, o) {
			return true
		}
		if seen[o] || c.functions[o] == nil {
			return false
		}
		seen[o] = true
		return slices.ContainsFunc(c.functions[o].mentions, leadsToRelease)
	}
	return leadsToRelease(fn.object)
}
