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

	"github.com/pairlint/pairlint/internal/explain"
	"github.com/pairlint/pairlint/rules"
)

// A handle says how the source names what is acquired.
type handle struct {
	name     string     // an expression; empty for a global state
	suffix   string     // the fields from there to the handle
	typ      types.Type // of name
	operand  ast.Expr   // where name is written; nil if the fix chooses it
	variable *types.Var // that operand starts from
	keyed    bool       // it existed before the acquire

	results []ast.Expr // what the results of the call are assigned to
	naming  []Edit     // that give it its name
	hoisted ast.Expr   // the expression that moves into a declaration, if any
}

func (s *site) findHandle() bool {
	o := s.verdict.Obligation
	selector, suffix := explain.Operand(o, s.call)
	s.suffix, s.results = suffix, s.assignees(s.converted(s.call))
	s.keyed = o.On != nil || o.Op != nil && (o.Op.Role == rules.Retain || selector.Root != rules.Result && !selector.Deref)
	switch selector.Root {
	case rules.NoValue:
		return true
	case rules.Recv:
		s.operand = receiver(s.call)
	case rules.Arg:
		if selector.Index >= len(s.call.Args) {
			return false
		}
		s.operand = s.bare(s.call.Args[selector.Index])
		if address, ok := s.operand.(*ast.UnaryExpr); ok && address.Op == token.AND && selector.Deref {
			s.operand = address.X
		} else if !s.keyed {
			return false // it is the caller's variable that is filled in
		}
	case rules.Result:
		if selector.Index >= len(s.results) || isBlank(s.results[selector.Index]) {
			return s.nameResult(selector.Index)
		}
		s.operand = s.results[selector.Index]
	}
	if s.operand == nil || !s.isPlain(s.operand) {
		return false
	}
	s.name, s.typ, s.variable = s.source(s.operand), s.Info.TypeOf(s.operand), s.root(s.operand)
	return s.variable != nil && s.typ != nil && (s.keyed || declaredIn(s.variable, s.function))
}

// converted returns e with the parentheses and conversions around it.
func (s *site) converted(e ast.Expr) ast.Expr {
	for {
		outer, ok := s.parent[e].(ast.Expr)
		if !ok || s.bare(outer) != s.bare(e) {
			return e
		}
		e = outer
	}
}

// assignees returns what the values of e are assigned to.
func (s *site) assignees(e ast.Expr) []ast.Expr {
	left, right := assignment(s.parent[e])
	i := slices.Index(right, e)
	switch {
	case i < 0:
		return nil
	case len(right) == 1:
		return left
	}
	return left[i : i+1]
}

// isPlain reports whether e can be evaluated again without any effect.
func (s *site) isPlain(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if !s.isConversion(n) && s.Info.Types[n].Value == nil {
				return false
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				return false
			}
		case *ast.FuncLit, *ast.CompositeLit:
			return false
		}
	}
	return true
}

// nameResult gives a variable to a result that is discarded or used in place.
func (s *site) nameResult(index int) bool {
	value := s.converted(s.call)
	tuple, several := s.Info.TypeOf(value).(*types.Tuple)
	count := 1
	if s.typ = s.Info.TypeOf(value); several {
		s.typ, count = tuple.At(index).Type(), tuple.Len()
	}
	s.name = s.fresh(s.suggestName(index))
	switch parent := s.parent[value].(type) {
	case *ast.ExprStmt:
		names := slices.Repeat([]string{"_"}, count)
		names[index] = s.name
		s.naming = []Edit{s.replace(value.Pos(), value.Pos(), strings.Join(names, ", ")+" := ")}
		return parent == s.stmt
	case *ast.AssignStmt, *ast.ValueSpec:
		if index < len(s.results) {
			s.nameBlank(parent, s.results[index])
			return true
		}
	}
	s.hoisted, s.naming = value, []Edit{s.replace(value.Pos(), value.End(), s.name)}
	return !several && s.canHoist()
}

func (s *site) nameBlank(parent ast.Node, blank ast.Expr) {
	s.naming = []Edit{s.replace(blank.Pos(), blank.End(), s.name)}
	assign, ok := parent.(*ast.AssignStmt)
	if !ok || assign.Tok == token.DEFINE {
		return
	}
	// With := a variable of an outer block would be declared anew.
	scope := s.Pkg.Scope().Innermost(assign.Pos())
	if assign == s.stmt && !slices.ContainsFunc(assign.Lhs, func(e ast.Expr) bool {
		id, ok := e.(*ast.Ident)
		return !ok || !isBlank(id) && s.Info.Uses[id].Parent() != scope
	}) {
		s.naming = append(s.naming, s.replace(assign.TokPos, assign.TokPos, ":"))
		return
	}
	s.naming = append(s.naming, s.before(s.stmt, "var "+s.name+" "+types.TypeString(s.typ, s.qualifier)))
}

// suggestName returns cKey for C.CString(key), and otherwise what the callee or the type suggests.
func (s *site) suggestName(index int) string {
	if _, isC := s.calleeName(s.call); isC {
		if len(s.call.Args) == 1 && s.root(s.call.Args[0]) != nil {
			return "c" + title(lastWord(s.source(s.call.Args[0])))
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
	for id := range all[*ast.Ident](s.Decl) {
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
	if pkg.Path() == s.Pkg.Path() {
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
