package holding

import (
	"go/ast"
	"go/types"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// LockOf returns the field or variable whose method is selected, or nil.
func LockOf(p *syntax.Package, method *ast.SelectorExpr) *types.Var {
	selection := p.Info.Selections[method]
	if selection == nil {
		return nil
	}
	var lock *types.Var
	switch x := ast.Unparen(method.X).(type) {
	case *ast.Ident:
		lock = p.Var(x)
	case *ast.SelectorExpr:
		lock = p.Var(x.Sel)
	}
	// A promoted method belongs to the last of the embedded fields.
	t, path := selection.Recv(), selection.Index()
	for _, i := range path[:len(path)-1] {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		lock = t.Underlying().(*types.Struct).Field(i)
		t = lock.Type()
	}
	if lock == nil {
		return nil
	}
	return lock.Origin()
}

// IsUnlockedElsewhere reports whether the package has code that releases a lock
// which other code has taken. Any call may then lead there, and so may a return.
func IsUnlockedElsewhere(p *syntax.Package, pair *rules.Pair, lock *types.Var) bool {
	l := &lockUses{p, pair, lock, map[*ast.FuncDecl]bool{}}
	for decl := range syntax.All[*ast.FuncDecl](p.Files...) {
		if decl.Body != nil && (l.releasesForOthers(decl) || l.storesAlias(decl)) {
			return true
		}
	}
	return false
}

// Takes reports whether running n can lead to a call that takes a lock of the same field or variable.
func Takes(p *syntax.Package, lock *types.Var, n ast.Node) bool {
	for call := range p.Reached(n) {
		if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && LockOf(p, method) == lock {
			if op := p.Callee(call).Op(rules.Acquire, nil); op != nil && op.OK == nil {
				return true
			}
		}
	}
	return false
}

type lockUses struct {
	*syntax.Package
	pair  *rules.Pair
	lock  *types.Var
	takes map[*ast.FuncDecl]bool
}

func (l *lockUses) is(role rules.Role, method *ast.SelectorExpr) bool {
	return LockOf(l.Package, method) == l.lock && l.Callee(&ast.CallExpr{Fun: method}).Op(role, l.pair) != nil
}

func (l *lockUses) releasesForOthers(decl *ast.FuncDecl) bool {
	var tree *syntax.Tree
	for method := range syntax.All[*ast.SelectorExpr](decl) {
		if !l.is(rules.Release, method) {
			continue
		}
		if tree == nil {
			tree = syntax.NewTree(l.Package, decl)
		}
		if tree.CallOf(method) == nil || !l.isTakenBefore(tree, method) {
			return true
		}
	}
	return false
}

// storesAlias reports whether decl puts the lock's address where it can be unlocked under another name.
// A sync.Cond locks it again before it returns.
func (l *lockUses) storesAlias(decl *ast.FuncDecl) bool {
	aliases := 0
	isAlias := func(n ast.Node) bool {
		e := syntax.AddressOf(n)
		if field, ok := e.(*ast.SelectorExpr); ok {
			e = field.Sel
		}
		v := l.Var(e)
		return v != nil && v.Origin() == l.lock
	}
	for n := range ast.Preorder(decl) {
		if call, ok := n.(*ast.CallExpr); ok && l.Callee(call).Full == "sync.NewCond" && isAlias(call.Args[0]) {
			aliases--
		} else if isAlias(n) {
			aliases++
		}
	}
	return aliases > 0
}

// isTakenBefore reports whether the function that runs n, with the literals that it runs in place, takes the lock earlier in its text.
func (l *lockUses) isTakenBefore(tree *syntax.Tree, n ast.Node) bool {
	function := tree.FunctionOf(n)
	for call := range syntax.All[*ast.CallExpr](function) {
		if call.Pos() < n.Pos() && l.isTakenBy(call) {
			return true
		}
	}
	call := tree.CallOf(function)
	return call != nil && !syntax.Is[*ast.GoStmt](tree.Parent[call]) && l.isTakenBefore(tree, call)
}

// isTakenBy reports whether a call takes the lock, or is of a function that can return holding it.
func (l *lockUses) isTakenBy(call *ast.CallExpr) bool {
	if method, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && l.is(rules.Acquire, method) {
		return true
	}
	decl := l.Declaration(l.Callee(call).Func)
	if takes, known := l.takes[decl]; known || decl == nil {
		return takes
	}
	// It is taken to do so if the last that it says of the lock is no deferred or final release.
	takes := false
	for _, stmt := range decl.Body.List {
		for method := range syntax.All[*ast.SelectorExpr](stmt) {
			onMainPath := syntax.Is[*ast.ExprStmt](stmt) || syntax.Is[*ast.DeferStmt](stmt)
			takes = l.is(rules.Acquire, method) || takes && !(onMainPath && l.is(rules.Release, method))
		}
	}
	l.takes[decl] = takes
	return takes
}
