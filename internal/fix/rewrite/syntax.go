package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/pairlint/pairlint/internal/cgo"
)

// A tree is a function with the parent of each of its nodes.
type tree struct {
	*Function
	parent map[ast.Node]ast.Node
}

func newTree(fn *Function) tree {
	t := tree{fn, map[ast.Node]ast.Node{}}
	ast.PreorderStack(fn.Decl, nil, func(n ast.Node, stack []ast.Node) bool {
		if len(stack) > 0 {
			t.parent[n] = stack[len(stack)-1]
		}
		return true
	})
	return t
}

// outwards yields n and the nodes around it.
func (t tree) outwards(n ast.Node) iter.Seq[ast.Node] {
	return func(yield func(ast.Node) bool) {
		for at := n; at != nil && yield(at); {
			at = t.parent[at]
		}
	}
}

// statements returns the list of a block or clause. The clauses of a switch are no such list.
func statements(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		if len(n.List) > 0 && isClause(n.List[0]) {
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

func isClause(n ast.Node) bool { return is[*ast.CaseClause](n) || is[*ast.CommClause](n) }
func isLoop(n ast.Node) bool   { return is[*ast.ForStmt](n) || is[*ast.RangeStmt](n) }

func is[T ast.Node](n ast.Node) bool {
	_, ok := n.(T)
	return ok
}

func within(inner, outer ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// all yields the nodes of one type in the given ones.
func all[T, R ast.Node](roots ...R) iter.Seq[T] {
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

// following returns the statements after n in its list, and whether it is in one.
func (t tree) following(n ast.Node) ([]ast.Stmt, bool) {
	list := statements(t.parent[n])
	i := slices.IndexFunc(list, func(stmt ast.Stmt) bool { return stmt == n })
	return list[i+1:], i >= 0
}

// statementOf returns the innermost statement around n that is in a list, or nil.
func (t tree) statementOf(n ast.Node) ast.Stmt {
	for n := range t.outwards(n) {
		if _, ok := t.following(n); ok {
			return n.(ast.Stmt)
		}
	}
	return nil
}

// functionOf returns the innermost declaration or literal that n is in, and its body.
func (t tree) functionOf(n ast.Node) (ast.Node, *ast.BlockStmt) {
	for n := range t.outwards(t.parent[n]) {
		switch n := n.(type) {
		case *ast.FuncLit:
			return n, n.Body
		case *ast.FuncDecl:
			return n, n.Body
		}
	}
	return nil, nil
}

func (t tree) isConversion(call *ast.CallExpr) bool { return t.Info.Types[call.Fun].IsType() }

// bare strips parentheses and conversions.
func (t tree) bare(e ast.Expr) ast.Expr {
	for {
		call, ok := ast.Unparen(e).(*ast.CallExpr)
		if !ok || !t.isConversion(call) {
			return ast.Unparen(e)
		}
		e = call.Args[0]
	}
}

// callee returns the function, method or builtin that a call names, or nil.
func (t tree) callee(call *ast.CallExpr) types.Object {
	if obj := typeutil.Callee(t.Info, call); obj != nil {
		if _, isValue := obj.(*types.Var); !isValue {
			return obj
		}
	}
	return nil
}

// calleeName returns the unqualified name of what a call names, and whether that is a C function.
func (t tree) calleeName(call *ast.CallExpr) (name string, isC bool) {
	obj := t.callee(call)
	switch {
	case obj == nil:
		return "", false
	case cgo.Name(obj.Name()) != "":
		return cgo.Name(obj.Name()), true
	}
	return obj.Name(), false
}

func receiver(call *ast.CallExpr) ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return sel.X
	}
	return nil
}

// root returns the variable that an access path such as &a.b[i] starts from, or nil.
func (t tree) root(e ast.Expr) *types.Var {
	switch e := t.bare(e).(type) {
	case *ast.Ident:
		v, _ := t.Info.ObjectOf(e).(*types.Var)
		return v
	case *ast.SelectorExpr:
		if t.Info.Selections[e] == nil {
			return t.root(e.Sel)
		}
		return t.root(e.X)
	case *ast.IndexExpr:
		return t.root(e.X)
	case *ast.StarExpr:
		return t.root(e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return t.root(e.X)
		}
	}
	return nil
}

func declaredIn(obj types.Object, n ast.Node) bool {
	return n.Pos() <= obj.Pos() && obj.Pos() < n.End()
}

func (t tree) mentions(n ast.Node, v *types.Var) bool {
	for id := range all[*ast.Ident](n) {
		if v != nil && t.Info.Uses[id] == v {
			return true
		}
	}
	return false
}

// assignment returns the two sides of an assignment or a declaration of variables.
func assignment(n ast.Node) (left, right []ast.Expr) {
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

func isBlank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return ok && id.Name == "_"
}

func isError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

func isBasic(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

func isNilable(t types.Type) bool {
	return types.AssignableTo(types.Typ[types.UntypedNil], t)
}
