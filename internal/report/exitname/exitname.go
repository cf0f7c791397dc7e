// Package exitname names the exits of a function so that edits elsewhere leave the names alone.
//
// A name goes from coarse to fine. In
//
//	info, err := f.Stat()
//	if err != nil {
//		return 0, err
//	}
//
// the return is "return if Stat() != nil #1a2b.3c4d". The words leave out receivers
// and arguments, and put a call in place of the variable that came from it. The
// first hash is of the condition and those calls in full, and the second of the
// statement and the outer conditions.
//
// Only as much of a name counts as it takes to tell the exit from the others of
// its function. So this return may get other results, and Stat other arguments,
// unless the function checks a second Stat.
//
// Baselines store these names. A change to them makes accepted findings new.
package exitname

import (
	"crypto/sha256"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"
)

// A Name is the name of one exit.
type Name struct {
	Full string
	// Key is the shortest start of Full that tells the exit from the others of its function.
	Key string
}

// The names of exits that are no statement.
var (
	NextIteration = Name{"next iteration", "next iteration"} // the end of a loop's body
	Stranded      = Name{"stranded", "stranded"}             // any return with the handle where nothing releases it
)

// Stems returns the starts of a full name that can be a key, shortest first.
func Stems(full string) []string {
	words := strings.LastIndexByte(full, '#')
	dot := strings.LastIndexByte(full, '.')
	if words < 0 || dot < words {
		return []string{full}
	}
	return []string{full[:words], full[:dot], full}
}

// An Index has the exits of one function, without those of its literals.
type Index struct {
	statements map[token.Pos]string // also the closing brace
	operations map[token.Pos]string // what can panic, by the position that SSA gives it
	users      map[string]int       // how many names have each stem

	origins map[string]*ast.CallExpr // the call that last assigned each variable, during the walk
}

// A guard is the innermost condition around a statement.
type guard struct {
	words string // empty for none
	text  string
	outer string // a hash of the conditions around it
}

// NewIndex names the exits in the body of a function.
func NewIndex(body *ast.BlockStmt) *Index {
	x := &Index{map[token.Pos]string{}, map[token.Pos]string{}, map[string]int{}, map[string]*ast.CallExpr{}}
	x.walk(body, guard{})
	x.statements[body.Rbrace] = name("return", "", "") // the same as a last bare return
	return x
}

// Statement names the return, continue, goto or closing brace at pos.
func (x *Index) Statement(pos token.Pos) Name { return x.named(x.statements[pos], "return") }

// Panic names a panic of call or, if that is nil, of the operation at pos.
func (x *Index) Panic(call *ast.CallExpr, pos token.Pos) Name {
	if call != nil {
		pos = call.Lparen
	}
	return x.named(x.operations[pos], "panic")
}

func (x *Index) named(full, otherwise string) Name {
	if full == "" {
		return Name{otherwise, otherwise}
	}
	for _, stem := range Stems(full) {
		if x.users[stem] <= 1 {
			return Name{full, stem}
		}
	}
	return Name{full, full}
}

func name(words, text, context string) string {
	return fmt.Sprintf("%s #%s.%s", words, hash(text), hash(context))
}

// hash can be short, since it has only to tell apart the exits of one function that have the same words.
func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:2])
}

func (x *Index) add(to map[token.Pos]string, pos token.Pos, full string) {
	to[pos] = full
	for _, stem := range Stems(full) {
		x.users[stem]++
	}
}

func (x *Index) addOperation(e ast.Expr, pos token.Pos, g guard) {
	x.add(x.operations, pos, name("panic in "+x.words(e), types.ExprString(e)+g.text, g.outer))
}

func (x *Index) walk(root ast.Node, g guard) {
	if root == nil {
		return
	}
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.IfStmt:
			x.walk(n.Init, g)
			x.walk(n.Cond, g)
			then, otherwise := x.within(g, "if", n.Cond), x.within(g, "unless", n.Cond)
			x.walk(n.Body, then)
			x.walk(n.Else, otherwise)
			return false
		case *ast.SwitchStmt:
			x.walkSwitch(n, g)
			return false
		case *ast.CaseClause: // of a type switch
			x.walkAll(n.Body, x.within(g, "case", n.List...))
			return false
		case *ast.CommClause:
			x.walk(n.Comm, g)
			x.walkAll(n.Body, x.within(g, "case", channelOf(n.Comm)...))
			return false
		case *ast.AssignStmt:
			x.assign(n.Lhs, n.Rhs)
		case *ast.ValueSpec:
			var names []ast.Expr
			for _, id := range n.Names {
				names = append(names, id)
			}
			x.assign(names, n.Values)
		case *ast.ReturnStmt:
			x.add(x.statements, n.Pos(), name("return"+g.words, g.text, g.outer+x.text(n.Results)))
		case *ast.BranchStmt:
			x.add(x.statements, n.Pos(), name(n.Tok.String()+g.words, g.text, g.outer))
		case *ast.CallExpr:
			x.addOperation(n, n.Lparen, g)
		case *ast.TypeAssertExpr:
			x.addOperation(n, n.Lparen, g)
		case *ast.IndexExpr:
			x.addOperation(n, n.Lbrack, g)
		case *ast.SliceExpr:
			x.addOperation(n, n.Lbrack, g)
		}
		return true
	})
}

func (x *Index) walkAll(list []ast.Stmt, g guard) {
	for _, stmt := range list {
		x.walk(stmt, g)
	}
}

// walkSwitch gives each case the guard of the if statement that says the same.
func (x *Index) walkSwitch(stmt *ast.SwitchStmt, g guard) {
	x.walk(stmt.Init, g)
	x.walk(stmt.Tag, g)
	// An assignment in one case is not the origin of what the next one tests.
	guards := make([]guard, len(stmt.Body.List))
	for i, clause := range stmt.Body.List {
		var conditions []ast.Expr
		for _, e := range clause.(*ast.CaseClause).List {
			x.walk(e, g)
			if stmt.Tag != nil {
				e = &ast.BinaryExpr{X: stmt.Tag, Op: token.EQL, Y: e}
			}
			conditions = append(conditions, e)
		}
		guards[i] = x.within(g, "if", conditions...)
	}
	for i, clause := range stmt.Body.List {
		x.walkAll(clause.(*ast.CaseClause).Body, guards[i])
	}
}

// channelOf returns what a case of a select statement waits for, or nothing for the default.
func channelOf(comm ast.Stmt) []ast.Expr {
	switch comm := comm.(type) {
	case *ast.SendStmt:
		return []ast.Expr{comm.Chan}
	case *ast.ExprStmt:
		return []ast.Expr{comm.X}
	case *ast.AssignStmt:
		return comm.Rhs
	}
	return nil
}

func (x *Index) assign(left, right []ast.Expr) {
	for i, e := range left {
		if id, ok := e.(*ast.Ident); ok && len(right) > 0 {
			x.origins[id.Name], _ = ast.Unparen(right[min(i, len(right)-1)]).(*ast.CallExpr)
		}
	}
}

// within returns the guard for code under conditions, of which a default has none.
func (x *Index) within(outer guard, keyword string, conditions ...ast.Expr) guard {
	g := guard{words: " by default", text: x.text(conditions), outer: hash(outer.outer + outer.text)}
	if len(conditions) > 0 {
		g.words = " " + keyword + " " + x.words(conditions[0])
	}
	return g
}

const longestLiteral = 20

// words returns the outline of an expression. A variable stands for the call that it came from.
func (x *Index) words(e ast.Expr) string {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		if call := x.origins[e.Name]; call != nil {
			return x.words(call)
		}
		return e.Name
	case *ast.BasicLit:
		if len(e.Value) <= longestLiteral {
			return e.Value
		}
	case *ast.CallExpr:
		return calleeName(e.Fun) + "()"
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.UnaryExpr:
		return e.Op.String() + x.words(e.X)
	case *ast.BinaryExpr:
		return x.words(e.X) + " " + e.Op.String() + " " + x.words(e.Y)
	case *ast.TypeAssertExpr:
		return "an assertion"
	}
	return "_"
}

func calleeName(fun ast.Expr) string {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		return fun.Name
	case *ast.SelectorExpr:
		return fun.Sel.Name
	}
	return "_"
}

// text returns expressions in full, and the calls that their variables came from.
func (x *Index) text(list []ast.Expr) string {
	var b strings.Builder
	for _, e := range list {
		b.WriteString(types.ExprString(ast.Unparen(e)) + ";")
		for n := range ast.Preorder(e) {
			if id, ok := n.(*ast.Ident); ok && x.origins[id.Name] != nil {
				b.WriteString(types.ExprString(x.origins[id.Name]) + ";")
			}
		}
	}
	return b.String()
}
