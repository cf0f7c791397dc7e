package fix

import (
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// A program is a package that can be type-checked again with some functions rewritten.
type program struct {
	pass    *analysis.Pass
	src     *source.Package
	config  *rules.Config
	files   []*file
	glue    []*ast.File               // what cgo makes from nothing
	imports map[string]*types.Package // by the path as it is written

	directories directories
}

// A file is one of the user's files.
type file struct {
	*source.File
	text string // empty until it is read

	parsedText string // of the last version that was parsed
	parsed     *ast.File
}

func newProgram(pass *analysis.Pass, src *source.Package, config *rules.Config) (*program, error) {
	p := &program{pass: pass, src: src, config: config, imports: map[string]*types.Package{"unsafe": types.Unsafe}, directories: directories{}}
	for _, parsed := range pass.Files {
		for _, spec := range parsed.Imports {
			if name := pass.TypesInfo.PkgNameOf(spec); name != nil {
				path, _ := strconv.Unquote(spec.Path.Value)
				p.imports[path] = name.Imported()
			}
		}
		if src.File(parsed.FileStart) == nil {
			p.glue = append(p.glue, parsed)
		}
	}
	for _, original := range src.Files {
		f := &file{File: original}
		if p.files = append(p.files, f); f.IsCgo() {
			if err := p.read(f); err != nil {
				return nil, err
			}
		}
	}
	return p, nil
}

func (p *program) read(f *file) error {
	if f.text != "" {
		return nil
	}
	text, err := p.src.ReadFile(f.Name)
	if err != nil {
		return err
	}
	if len(text) != p.pass.Fset.File(f.Original.FileStart).Size() {
		return fmt.Errorf("%s changed during the analysis", f.Name)
	}
	f.text = string(text)
	return nil
}

// Import returns the package that the analysis saw, so that its facts apply.
func (p *program) Import(path string) (*types.Package, error) {
	if pkg := p.imports[path]; pkg != nil {
		return pkg, nil
	}
	return nil, fmt.Errorf("%s is not a dependency", path)
}

// parse returns the syntax of a version of f, in which offsets are those of text.
func (p *program) parse(f *file, text string) (*ast.File, error) {
	switch text {
	case "":
		return f.Typed, nil
	case f.parsedText:
		return f.parsed, nil
	}
	parsed, err := parser.ParseFile(p.pass.Fset, f.Name, text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	if f.IsCgo() {
		cgo.Lower(parsed, func(name string) bool { return p.pass.Pkg.Scope().Lookup(name) != nil })
	}
	f.parsedText, f.parsed = text, parsed
	return parsed, nil
}

// stubs declares the C functions that fixes call and the package did not.
func (p *program) stubs(decls []string) (*ast.File, error) {
	slices.Sort(decls)
	text := fmt.Sprintf("package %s\nimport \"unsafe\"\nvar _ unsafe.Pointer\n%s\n", p.pass.Pkg.Name(), strings.Join(slices.Compact(decls), "\n"))
	return parser.ParseFile(p.pass.Fset, "_cgo_stubs.go", text, parser.SkipObjectResolution)
}

// typeCheck returns a pass for the files that reads the facts of the original one.
func (p *program) typeCheck(files []*ast.File) (*analysis.Pass, []types.Error) {
	var errs []types.Error
	config := types.Config{
		Importer: p, Sizes: p.pass.TypesSizes, GoVersion: p.pass.Pkg.GoVersion(),
		Error: func(err error) {
			typeErr, ok := errors.AsType[types.Error](err)
			if !ok {
				typeErr.Msg = err.Error()
			}
			errs = append(errs, typeErr)
		},
	}
	pass := *p.pass
	pass.Files = files
	pass.TypesInfo = syntax.NewInfo()
	pass.Pkg, _ = config.Check(p.pass.Pkg.Path(), p.pass.Fset, files, pass.TypesInfo)
	return &pass, errs
}

// declarations returns those of a file that are not imports. No fix changes their number.
func declarations(f *ast.File) []ast.Decl {
	return slices.DeleteFunc(slices.Clone(f.Decls), func(d ast.Decl) bool {
		gen, ok := d.(*ast.GenDecl)
		return ok && gen.Tok == token.IMPORT
	})
}

func contains(n ast.Node, pos token.Pos) bool { return n.Pos() <= pos && pos < n.End() }
