// Package unitrun loads one go vet unit, and saves its types and facts for its
// importers.
//
// It does for one analysis what unitchecker does for many, and differs in two
// ways. It returns, so that its caller can keep the result. And it decodes the
// facts of a package only when they are asked for, and then once, where
// unitchecker decodes and encodes again the copy that every import carries.
package unitrun

import (
	"bytes"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"
	"golang.org/x/tools/go/gcexportdata"
)

// A Unit is the content of a package's files and of its imports' vetx files.
type Unit struct {
	config  *unitchecker.Config
	sources []source
	imports map[string][]byte // by package path
}

type source struct {
	name string
	text []byte
}

// Read reads the files that config names.
func Read(config *unitchecker.Config) (*Unit, error) {
	u := &Unit{config: config, imports: map[string][]byte{}}
	for _, name := range config.GoFiles {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		if base := filepath.Base(name); strings.HasPrefix(base, "_cgo_") || strings.HasSuffix(base, ".cgo1.go") {
			// The go command's temporary directory would make each run's output differ.
			name = filepath.Join(config.Dir, base)
		}
		u.sources = append(u.sources, source{name, text})
	}
	for path, name := range config.PackageVetx {
		data, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		u.imports[path] = data
	}
	return u, nil
}

// Run type-checks the unit, calls analyse, and returns the content of the
// unit's vetx file. The pass can import and export facts of the given types; it
// cannot list them, read files or report. An error in the code is returned as
// the parser or the type checker gave it.
func (u *Unit) Run(factTypes []analysis.Fact, analyse func(*analysis.Pass)) ([]byte, error) {
	pass := &analysis.Pass{Fset: token.NewFileSet(), TypesSizes: types.SizesFor("gc", build.Default.GOARCH)}
	if c := u.config; c.ModulePath != "" { // no more of the module than [Unit.Digest] covers
		pass.Module = &analysis.Module{Path: c.ModulePath, Version: c.ModuleVersion, GoVersion: c.GoVersion}
	}
	size := 0
	for _, s := range u.sources {
		f, err := parser.ParseFile(pass.Fset, s.name, s.text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		pass.Files, size = append(pass.Files, f), size+len(s.text)
	}

	facts := newFactSet(factTypes)
	from := &importer{unit: u, fset: pass.Fset, facts: facts}
	checker := types.Config{Importer: from, Sizes: pass.TypesSizes, GoVersion: u.config.GoVersion}
	pass.TypesInfo = newInfo(size)
	var err error
	if pass.Pkg, err = checker.Check(u.config.ImportPath, pass.Fset, pass.Files, pass.TypesInfo); err != nil {
		return nil, err
	}

	facts.attach(pass)
	analyse(pass)

	var exported bytes.Buffer
	if err := gcexportdata.Write(&exported, pass.Fset, pass.Pkg); err != nil {
		return nil, err
	}
	bundles, err := facts.export()
	if err != nil {
		return nil, err
	}
	return (&vetx{exported.Bytes(), bundles}).encode(), nil
}

// newInfo makes room for size bytes of source, since growing the largest maps
// is a good part of type checking. The divisors are typical of the standard library.
func newInfo(size int) *types.Info {
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/20),
		Uses:         make(map[*ast.Ident]types.Object, size/40),
		Defs:         make(map[*ast.Ident]types.Object, size/200),
		Implicits:    map[ast.Node]types.Object{},
		Instances:    map[*ast.Ident]types.Instance{},
		Scopes:       map[ast.Node]*types.Scope{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		FileVersions: map[*ast.File]string{},
	}
}

// An importer gives the type checker an import's types, and the fact set its facts.
type importer struct {
	unit  *Unit
	fset  *token.FileSet
	facts *factSet
}

func (i *importer) Import(written string) (*types.Package, error) {
	path, ok := i.unit.config.ImportMap[written]
	if !ok {
		return nil, fmt.Errorf("the go command did not resolve %q", written)
	}
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	if pkg := i.facts.packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	data, ok := i.unit.imports[path]
	if !ok {
		return nil, fmt.Errorf("package %s could not be analysed", path)
	}
	file, err := decodeVetx(data)
	if err != nil {
		return nil, fmt.Errorf("reading the analysis of %s: %w", path, err)
	}
	i.facts.offer(file.Facts)
	return gcexportdata.Read(bytes.NewReader(file.Types), i.fset, i.facts.packages, path)
}
