package fix

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// builds says what the names in one file mean under other systems and tags. A run compiles only
// one build, and could not compile most others, so it reads the files that this one leaves out.
type builds struct {
	directories directories
	fset        *token.FileSet
	standard    func(*types.Package) bool
	file        string
}

// A directory has what all its Go files declare, in any build.
type directory struct {
	constraints map[string]string   // by file name; empty for a file that every build has
	declaring   map[string][]string // the files, by the name of a function, type, variable or "T.Method"
}

// directories caches them. One that cannot be read is nil.
type directories map[string]*directory

// Varies reports whether another file declares obj too, for builds that have b's file.
func (b builds) Varies(obj types.Object) bool {
	name := qualifiedName(obj)
	if name == "" || b.standard(obj.Pkg()) {
		return false
	}
	own, known := b.constraintOf(obj)
	if !known {
		return true
	}
	dir := b.directories.read(filepath.Dir(b.fileOf(obj)))
	return len(dir.declaring[name]) > 1 && !b.isImplied(own)
}

// Accompanies reports whether obj is declared in all the builds that have b's file and other.
func (b builds) Accompanies(obj, other types.Object) bool {
	if qualifiedName(obj) == "" || b.standard(obj.Pkg()) {
		return true
	}
	own, known := b.constraintOf(obj)
	if known && (own == "" || b.isImplied(own)) {
		return true
	}
	if fn, ok := other.(*types.Func); ok && fn != nil && known && fn.Pkg() != nil && !b.standard(fn.Pkg()) {
		others, _ := b.constraintOf(fn)
		return own == others
	}
	return false
}

// isImplied reports whether every build that has b's file meets a constraint.
func (b builds) isImplied(constraint string) bool {
	own := b.directories.constraintOf(b.file)
	return constraint == own || constraint+" test" == own
}

func (b builds) fileOf(obj types.Object) string { return b.fset.Position(obj.Pos()).Filename }

func (b builds) constraintOf(obj types.Object) (text string, known bool) {
	file := b.fileOf(obj)
	if dir := b.directories.read(filepath.Dir(file)); dir != nil {
		text, known = dir.constraints[filepath.Base(file)]
	}
	return text, known
}

// qualifiedName returns the name under which a directory lists obj, or "" if that is no declaration of a Go file's own.
func qualifiedName(obj types.Object) string {
	if obj.Pkg() == nil || strings.HasPrefix(obj.Name(), "_C") || cgo.IsGlue(obj.Name()) {
		return ""
	}
	switch obj := obj.(type) {
	case *types.Func:
		if recv := obj.Signature().Recv(); recv != nil {
			name, _, _ := strings.Cut(types.TypeString(recv.Type(), func(*types.Package) string { return "" }), "[")
			return strings.TrimPrefix(name, "*") + "." + obj.Name()
		}
		return obj.Name()
	case *types.TypeName, *types.Var:
		if obj.Parent() == obj.Pkg().Scope() {
			return obj.Name()
		}
	}
	return ""
}

func (d directories) constraintOf(file string) string {
	if dir := d.read(filepath.Dir(file)); dir != nil {
		return dir.constraints[filepath.Base(file)]
	}
	return ""
}

func (d directories) read(path string) *directory {
	if dir, ok := d[path]; ok {
		return dir
	}
	d[path] = nil
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil
	}
	dir := &directory{map[string]string{}, map[string][]string{}}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".go" {
			continue
		}
		// What can be parsed of a broken file is as good a sign.
		file, _ := parser.ParseFile(token.NewFileSet(), filepath.Join(path, entry.Name()), nil, parser.ParseComments|parser.SkipObjectResolution)
		if file != nil {
			dir.add(entry.Name(), file)
		}
	}
	d[path] = dir
	return dir
}

func (d *directory) add(name string, file *ast.File) {
	text := suffixOf(name)
	for _, group := range file.Comments {
		for _, comment := range group.List {
			if comment.Pos() < file.Package && constraint.IsGoBuild(comment.Text) {
				text += comment.Text
			}
		}
	}
	if strings.HasSuffix(name, "_test.go") {
		text += " test"
	}
	if slices.ContainsFunc(file.Imports, cgo.IsImport) {
		text += " cgo"
	}
	if d.constraints[name] = text; strings.HasSuffix(text, "//go:build ignore") || strings.HasSuffix(file.Name.Name, "_test") {
		return
	}
	declare := func(declared string) { d.declaring[declared] = append(d.declaring[declared], name) }
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			declare(receiverName(decl) + decl.Name.Name)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					declare(spec.Name.Name)
				}
				for _, id := range syntax.Assigned(spec) {
					declare(id.(*ast.Ident).Name)
				}
			}
		}
	}
}

func receiverName(decl *ast.FuncDecl) string {
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		for id := range syntax.All[*ast.Ident](decl.Recv.List[0].Type) {
			return id.Name + "."
		}
	}
	return ""
}

// suffixOf returns the part of a file's name that ties it to a system or an architecture, or "".
func suffixOf(name string) string {
	nowhere := build.Context{GOOS: "none", GOARCH: "none", Compiler: "gc"}
	nowhere.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(strings.NewReader("package p")), nil }
	name = strings.TrimSuffix(strings.TrimSuffix(name, ".go"), "_test")
	var suffix string
	for range 2 {
		i := strings.LastIndexByte(name, '_')
		if i <= 0 {
			break
		}
		if everywhere, _ := nowhere.MatchFile("", "x"+name[i:]+".go"); everywhere {
			break
		}
		name, suffix = name[:i], name[i:]+suffix
	}
	return suffix
}
