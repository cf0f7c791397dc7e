package site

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
func (s *Site) nameResult(index int) bool {
	value := s.Converted(s.Call)
	tuple, several := s.Info.TypeOf(value).(*types.Tuple)
	count := 1
	if s.Type = s.Info.TypeOf(value); several {
		s.Type, count = tuple.At(index).Type(), tuple.Len()
	}
	s.Name = s.Fresh(suggestName(s, index))
	switch parent := s.Parent[value].(type) {
	case *ast.ExprStmt:
		names := slices.Repeat([]string{"_"}, count)
		names[index] = s.Name
		s.Naming = []syntax.Edit{s.Replace(value.Pos(), value.Pos(), strings.Join(names, ", ")+" := ")}
		return parent == s.Stmt
	case *ast.AssignStmt, *ast.ValueSpec:
		if index < len(s.results) {
			nameBlank(s, parent, s.results[index])
			return true
		}
	}
	s.Hoisted, s.Naming = value, []syntax.Edit{s.Replace(value.Pos(), value.End(), s.Name)}
	return !several && canHoist(s)
}

func nameBlank(s *Site, parent ast.Node, blank ast.Expr) {
	s.Naming = []syntax.Edit{s.Replace(blank.Pos(), blank.End(), s.Name)}
	assign, ok := parent.(*ast.AssignStmt)
	if !ok || assign.Tok == token.DEFINE {
		return
	}
	// With := a variable of an outer block would be declared anew.
	scope := s.Types.Scope().Innermost(assign.Pos())
	if assign == s.Stmt && !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return !ok || !syntax.IsBlank(id) && s.Info.Uses[id].Parent() != scope
	}) {
		s.Naming = append(s.Naming, s.Replace(assign.TokPos, assign.TokPos, ":"))
		return
	}
	s.Naming = append(s.Naming, s.Before(s.Stmt, "var "+s.Name+" "+types.TypeString(s.Type, s.Qualifier)))
}

// suggestName returns cKey for C.CString(key), and otherwise what the callee or the type suggests.
func suggestName(s *Site, index int) string {
	if s.Callee(s.Call).C {
		if len(s.Call.Args) == 1 && s.Root(s.Call.Args[0]) != nil {
			return "c" + Title(LastWord(s.Source(s.Call.Args[0])))
		}
		return "cValue"
	}
	if sig, ok := s.Info.TypeOf(s.Call.Fun).(*types.Signature); ok && len(sig.Results().At(index).Name()) > 1 {
		return sig.Results().At(index).Name()
	}
	name := strings.TrimSuffix(LastWord(types.TypeString(s.Type, nil)), "Func")
	switch {
	case s.Verdict.Pair.ByCall && name != "Cancel":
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

// Fresh returns a name like base that neither hides nor is hidden by any other.
func (s *Site) Fresh(base string) string {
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

// Qualifier returns the file's name for a package, and asks for its import if there is none.
func (s *Site) Qualifier(pkg *types.Package) string {
	if pkg.Path() == s.Types.Path() {
		return ""
	}
	for _, spec := range s.File.Imports {
		if name := s.Info.PkgNameOf(spec); name != nil && spec.Path.Value == strconv.Quote(pkg.Path()) && name.Name() != "_" {
			return strings.TrimPrefix(name.Name(), ".")
		}
	}
	s.Needs.Imports = append(s.Needs.Imports, pkg.Path())
	return pkg.Name()
}

// LastWord returns the last identifier in text.
func LastWord(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !token.IsIdentifier("_" + string(r)) })
	if len(words) == 0 {
		return "value"
	}
	return words[len(words)-1]
}

// Title returns a word with a capital in front.
func Title(word string) string {
	letters := []rune(word)
	return strings.ToUpper(string(letters[0])) + string(letters[1:])
}
