package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pairlint/pairlint/internal/fix/syntax"
)

// nameResult gives a variable to a result that is discarded or used in place.
func (s *site) nameResult(index int) bool {
	value := s.Converted(s.call)
	tuple, several := s.Info.TypeOf(value).(*types.Tuple)
	count := 1
	if s.typ = s.Info.TypeOf(value); several {
		s.typ, count = tuple.At(index).Type(), tuple.Len()
	}
	s.name = s.fresh(s.suggestName(index))
	switch parent := s.Parent[value].(type) {
	case *ast.ExprStmt:
		names := slices.Repeat([]string{"_"}, count)
		names[index] = s.name
		s.naming = []syntax.Edit{s.Replace(value.Pos(), value.Pos(), strings.Join(names, ", ")+" := ")}
		return parent == s.stmt
	case *ast.AssignStmt, *ast.ValueSpec:
		if index < len(s.results) {
			s.nameBlank(parent, s.results[index])
			return true
		}
	}
	s.hoisted, s.naming = value, []syntax.Edit{s.Replace(value.Pos(), value.End(), s.name)}
	return !several && s.canHoist()
}

func (s *site) nameBlank(parent ast.Node, blank ast.Expr) {
	s.naming = []syntax.Edit{s.Replace(blank.Pos(), blank.End(), s.name)}
	assign, ok := parent.(*ast.AssignStmt)
	if !ok || assign.Tok == token.DEFINE {
		return
	}
	// With := a variable of an outer block would be declared anew.
	scope := s.Types.Scope().Innermost(assign.Pos())
	if assign == s.stmt && !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return !ok || !syntax.IsBlank(id) && s.Info.Uses[id].Parent() != scope
	}) {
		s.naming = append(s.naming, s.Replace(assign.TokPos, assign.TokPos, ":"))
		return
	}
	s.naming = append(s.naming, s.Before(s.stmt, "var "+s.name+" "+types.TypeString(s.typ, s.qualifier)))
}

// suggestName returns cKey for C.CString(key), and otherwise what the callee or the type suggests.
func (s *site) suggestName(index int) string {
	if s.Callee(s.call).C {
		if len(s.call.Args) == 1 && s.Root(s.call.Args[0]) != nil {
			return "c" + title(lastWord(s.Source(s.call.Args[0])))
		}
		return "cValue"
	}
	if sig, ok := s.Info.TypeOf(s.call.Fun).(*types.Signature); ok && len(sig.Results().At(index).Name()) > 1 {
		return sig.Results().At(index).Name()
	}
	name := strings.TrimSuffix(lastWord(types.TypeString(s.typ, nil)), "Func")
	switch {
	case s.verdict.Pair.ByCall && name != "Cancel":
		return "release"
	case !token.IsExported(name) || token.IsKeyword(strings.ToLower(name)):
		return "handle"
	}
	return unexported(name)
}

// unexported returns pgConn for PgConn, db for DB, and tcpConn for TCPConn.
func unexported(name string) string {
	end := strings.IndexFunc(name, func(r rune) bool { return !unicode.IsUpper(r) })
	if end < 0 {
		return strings.ToLower(name)
	}
	if _, size := utf8.DecodeLastRuneInString(name[:end]); size < end {
		end -= size
	}
	return strings.ToLower(name[:end]) + name[end:]
}

// fresh returns a name like base that neither hides nor is hidden by any other.
func (s *site) fresh(base string) string {
	used := map[string]bool{}
	for id := range syntax.All[*ast.Ident](s.Decl) {
		if obj := s.Info.ObjectOf(id); obj == nil || obj.Parent() != nil {
			used[id.Name] = true
		}
	}
	for name, n := base, 2; ; name, n = fmt.Sprint(base, n), n+1 {
		if _, outer := s.Info.Scopes[s.File].LookupParent(name, token.NoPos); outer == nil && !used[name] {
			return name
		}
	}
}

// qualifier returns the file's name for a package, and asks for its import if there is none.
func (s *site) qualifier(pkg *types.Package) string {
	if pkg.Path() == s.Types.Path() {
		return ""
	}
	for _, spec := range s.File.Imports {
		if name := s.Info.PkgNameOf(spec); name != nil && spec.Path.Value == strconv.Quote(pkg.Path()) && name.Name() != "_" {
			return strings.TrimPrefix(name.Name(), ".")
		}
	}
	s.needs.Imports = append(s.needs.Imports, pkg.Path())
	return pkg.Name()
}

func lastWord(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !token.IsIdentifier("_" + string(r)) })
	if len(words) == 0 {
		return "value"
	}
	return words[len(words)-1]
}

func title(word string) string {
	letters := []rune(word)
	return strings.ToUpper(string(letters[0])) + string(letters[1:])
}
