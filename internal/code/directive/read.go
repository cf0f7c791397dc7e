package directive

import (
	"errors"
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"sync"

	"github.com/pairlint/pairlint/internal/code/source"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A site is one directive of the package under analysis.
type site struct {
	comment *ast.Comment
	fn      *types.Func // nil if the comment is on no function
	decl    rules.Declaration
	err     error
}

// read returns the sound declarations of pkg and a finding for each of the others.
func read(pkg *types.Package, src *source.Package, imported []rules.Declaration) ([]rules.Declaration, []finding.Finding) {
	var sites []*site
	for _, f := range src.Files {
		sites = append(sites, sitesIn(pkg, f.Original)...)
	}
	resolve(pkg, sites, imported)

	var decls []rules.Declaration
	var findings []finding.Finding
	for _, s := range sites {
		if s.err == nil {
			decls = append(decls, s.decl)
			continue
		}
		findings = append(findings, finding.Finding{
			Check:   finding.Directive,
			Pos:     s.comment.Pos(),
			End:     s.comment.End(),
			Func:    shortName(s.fn),
			Subject: s.comment.Text,
			Message: prefix + s.decl.Verb + ": " + s.err.Error(),
		})
	}
	return decls, findings
}

func sitesIn(pkg *types.Package, file *ast.File) []*site {
	var sites []*site
	funcs := sync.OnceValue(func() map[*ast.CommentGroup]*types.Func { return documented(pkg, file) })
	for _, group := range file.Comments {
		for _, c := range group.List {
			if !mayNameTool(c.Text) {
				continue
			}
			s := &site{comment: c, fn: funcs()[group]}
			at := elsewhere
			if s.fn != nil {
				at = onFunction
			} else if slices.Contains(source.Preambles(file), group) {
				at = inPreamble
			}
			if s.read(at) {
				sites = append(sites, s)
			}
		}
	}
	return sites
}

// mayNameTool is a quick test that passes a comment with "pairlint" in it, or with a slip in one half of that word.
func mayNameTool(comment string) bool {
	text := strings.ToLower(comment)
	return strings.Contains(text, "pair") || strings.Contains(text, "lint")
}

var errInPreamble = errors.New("a directive cannot declare a C function; name it in " + rules.FileName)

// read parses the comment of s, and reports whether it is a declaring directive or was meant as one.
func (s *site) read(at place) bool {
	if !strings.HasPrefix(s.comment.Text, prefix) {
		meant, ok := misspelt(s.comment.Text, at)
		if ok {
			s.decl.Verb, _ = verbOf(meant)
			s.err = notRead(meant, at)
		}
		return ok
	}
	if verb, _ := verbOf(s.comment.Text); verb == ignoreVerb {
		return false
	}
	s.decl, s.err = parse(s.comment.Text)
	switch {
	case s.err != nil:
	case at == inPreamble:
		s.err = errInPreamble
	case at == elsewhere:
		s.err = errors.New("it must be in the doc comment of a function, a method or an interface's method")
	}
	return true
}

// documented maps the comments of file to the functions that they belong to. It
// goes by name, since the original of a cgo file has no type information.
func documented(pkg *types.Package, file *ast.File) map[*ast.CommentGroup]*types.Func {
	funcs := map[*ast.CommentGroup]*types.Func{}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if decl.Recv == nil {
				funcs[decl.Doc], _ = pkg.Scope().Lookup(decl.Name.Name).(*types.Func)
			} else if len(decl.Recv.List) == 1 {
				funcs[decl.Doc] = method(pkg, typeName(decl.Recv.List[0].Type), decl.Name.Name)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				for _, field := range interfaceMethods(spec) {
					fn := method(pkg, spec.(*ast.TypeSpec).Name.Name, field.Names[0].Name)
					funcs[field.Doc], funcs[field.Comment] = fn, fn
				}
			}
		}
	}
	return funcs
}

func interfaceMethods(spec ast.Spec) []*ast.Field {
	typeSpec, ok := spec.(*ast.TypeSpec)
	if !ok || typeSpec.Assign.IsValid() {
		return nil
	}
	iface, ok := typeSpec.Type.(*ast.InterfaceType)
	if !ok {
		return nil
	}
	var methods []*ast.Field
	for _, field := range iface.Methods.List {
		if len(field.Names) == 1 {
			methods = append(methods, field)
		}
	}
	return methods
}

// typeName returns the T of a receiver such as *T or T[K, V].
func typeName(recv ast.Expr) string {
	for n := range ast.Preorder(recv) {
		if id, ok := n.(*ast.Ident); ok {
			return id.Name
		}
	}
	return ""
}

func method(pkg *types.Package, typeName, name string) *types.Func {
	t := pkg.Scope().Lookup(typeName)
	if t == nil {
		return nil
	}
	obj, _, _ := types.LookupFieldOrMethod(t.Type(), true, pkg, name)
	fn, _ := obj.(*types.Func)
	return fn
}

// shortName returns a name such as "(*T).Close".
func shortName(fn *types.Func) string {
	if fn == nil {
		return ""
	}
	return strings.Replace(fn.FullName(), fn.Pkg().Path()+".", "", 1)
}
