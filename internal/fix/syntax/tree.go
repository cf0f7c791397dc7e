package syntax

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"
)

// A Tree is a top-level declaration with the parent of each of its nodes.
type Tree struct {
	*Package
	Decl   ast.Decl
	Parent map[ast.Node]ast.Node
}

// NewTree returns the tree of a declaration of p.
func NewTree(p *Package, decl ast.Decl) *Tree {
	t := &Tree{p, decl, map[ast.Node]ast.Node{}}
	ast.PreorderStack(decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			t.Parent[n] = stack[len(stack)-1]
		}
		return true
	})
	return t
}

// Outwards yields n and the nodes around it.
func (t *Tree) Outwards(n ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for at := n; at != nil && yield(at); {
			at = t.Parent[at]
		}
	}
}

// Following returns the statements after n in its list, and whether it is in one.
func (t *Tree) Following(n ast.Node) ([]ast.Stmt, bool) {
	list := Statements(t.Parent[n])
	i := slices.IndexFunc(list, func(stmt ast.Stmt) bool { return stmt == n })
	return list[i+1:], i >= 0
}

// StatementOf returns the innermost statement around n that is in a list, or nil.
func (t *Tree) StatementOf(n ast.Node) ast.Stmt {
	for n := range t.Outwards(n) {
		if _, ok := t.Following(n); ok {
			return n.(ast.Stmt)
		}
	}
	return nil
}

// FunctionOf returns the innermost declaration or literal that n is in, or nil.
func (t *Tree) FunctionOf(n ast.Node) ast.Node {
	for n := range t.Outwards(t.Parent[n]) {
		if Body(n) != nil {
			return n
		}
	}
	return nil
}

// LoopAround returns the innermost loop around n in its own function, or nil.
func (t *Tree) LoopAround(n ast.Node) ast.Node {
	for n := range t.Outwards(t.Parent[n]) {
		if Body(n) != nil {
			break
		}
		if IsLoop(n) {
			return n
		}
	}
	return nil
}

// CallOf returns the call that runs a function literal where it is written, or nil.
func (t *Tree) CallOf(literal ast.Node) *ast.CallExpr {
	for Is[*ast.ParenExpr](t.Parent[literal]) {
		literal = t.Parent[literal]
	}
	if call, ok := t.Parent[literal].(*ast.CallExpr); ok && call.Fun == literal {
		return call
	}
	return nil
}

// DeferOf returns the defer statement of function that puts off n, or nil.
func (t *Tree) DeferOf(n, function ast.Node) *ast.DeferStmt {
	for outer := range t.Outwards(n) {
		stmt, ok := outer.(*ast.DeferStmt)
		if ok && t.FunctionOf(stmt) == function && (n == stmt.Call || Within(n, stmt.Call.Fun)) {
			return stmt
		}
	}
	return nil
}

// TargetOf returns the statement that a break or continue refers to.
func (t *Tree) TargetOf(branch *ast.BranchStmt) ast.Node {
	for n := range t.Outwards(branch) {
		labeled, _ := t.Parent[n].(*ast.LabeledStmt)
		isChoice := Is[*ast.SwitchStmt](n) || Is[*ast.TypeSwitchStmt](n) || Is[*ast.SelectStmt](n)
		switch {
		case branch.Label != nil:
			if labeled != nil && labeled.Label.Name == branch.Label.Name {
				return n
			}
		case IsLoop(n), isChoice && branch.Tok != token.CONTINUE:
			return n
		}
	}
	return nil
}

// Assignees returns what the values of e are assigned to.
func (t *Tree) Assignees(e ast.Expr) []ast.Expr {
	left, right := Assignment(t.Parent[e])
	i := slices.Index(right, e)
	switch {
	case i < 0:
		return nil
	case len(right) == 1:
		return left
	}
	return left[i : i+1]
}

// Converted returns e with the parentheses and conversions around it.
func (t *Tree) Converted(e ast.Expr) ast.Expr {
	for {
		outer, ok := t.Parent[e].(ast.Expr)
		if !ok || t.Bare(outer) != t.Bare(e) {
			return e
		}
		e = outer
	}
}

// Body returns that of a function declaration or literal, and nil for any other node.
func Body(n ast.Node) *ast.BlockStmt {
	switch n := n.(type) {
	case *ast.FuncLit:
		return n.Body
	case *ast.FuncDecl:
		return n.Body
	}
	return nil
}

// Statements returns the list of a block or clause. The clauses of a switch are no such list.
func Statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		if len(n.List) > 0 && (Is[*ast.CaseClause](n.List[0]) || Is[*ast.CommClause](n.List[0])) {
			return nil
		}
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// Assignment returns the two sides of an assignment or a declaration of variables.
func Assignment(n ast.Node) (left, right []ast.Expr) {
	switch n := n.(type) {
	case *ast.AssignStmt:
		return n.Lhs, n.Rhs
	case *ast.ValueSpec:
		for _, name := range n.Names {
			left = append(left, name)
		}
		return left, n.Values
	}
	return nil, nil
}

// Assigned returns all that n itself assigns.
func Assigned(n ast.Node) []ast.Expr {
	switch n := n.(type) {
	case *ast.IncDecStmt:
		return []ast.Expr{n.X}
	case *ast.RangeStmt:
		return slices.DeleteFunc([]ast.Expr{n.Key, n.Value}, func(e ast.Expr) bool { return e == nil })
	}
	left, _ := Assignment(n)
	return left
}

// AddressOf returns x if n is &x, and otherwise nil.
func AddressOf(n ast.Node) ast.Expr {
	if address, ok := n.(*ast.UnaryExpr); ok && address.Op == token.AND {
		return address.X
	}
	return nil
}

// All yields the nodes of one type in the given ones.
func All[T, R ast.Node](roots ...R) iter.Seq[T] {
	return func(yield func(T) bool) {
		for _, root := range roots {
			for n := range ast.Preorder(root) {
				if found, ok := n.(T); ok && !yield(found) {
					return
				}
			}
		}
	}
}

// Is reports whether n has the type T.
func Is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

// IsLoop reports whether n is a for statement of either kind.
func IsLoop(n ast.Node) bool { return Is[*ast.ForStmt](n) || Is[*ast.RangeStmt](n) }

// IsBlank reports whether e is the blank identifier.
func IsBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

// Within reports whether inner is outer, or part of it.
func Within(inner, outer ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// DeclaredIn reports whether the declaration of obj is part of n.
func DeclaredIn(obj types.Object, n ast.Node) bool {
	return n.Pos() <= obj.Pos() && obj.Pos() < n.End()
}
