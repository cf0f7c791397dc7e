package holding

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// LockOf returns the field or variable whose method, or whose element's, is selected. It returns nil if there is none.
func LockOf(p *syntax.Package, method *ast.SelectorExpr) *types.Var {
	selection := p.Info.Selections[method]
	if selection == nil {
		return nil
	}
	lock := nameOfLock(p, method.X)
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

func nameOfLock(p *syntax.Package, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return p.Var(e.Sel)
	case *ast.IndexExpr:
		return nameOfLock(p, e.X)
	case *ast.StarExpr:
		return nameOfLock(p, e.X)
	}
	return p.Var(e)
}

// IsAlias reports whether what [LockOf] returns may be one of several names for its lock.
func IsAlias(lock *types.Var) bool {
	if lock == nil {
		return true
	}
	_, isArray := lock.Type().Underlying().(*types.Array)
	return isArray || syntax.IsNilable(lock.Type())
}

// A Lock is a field or variable that one function takes and leaks.
type Lock struct {
	*syntax.Package
	Pair     *rules.Pair
	Var      *types.Var
	Repaired ast.Decl // that function
	// Helpers are the methods through which it unlocks. It is their callers that count.
	Helpers []*ast.FuncDecl

	takes map[*ast.FuncDecl]bool
}

// IsUnlockedElsewhere reports whether the package has code that releases the lock
// when other code has taken it. Any call may then lead there, and so may a return.
func (l *Lock) IsUnlockedElsewhere() bool {
	l.takes = map[*ast.FuncDecl]bool{}
	if decl, ok := l.Repaired.(*ast.FuncDecl); ok {
		l.takes[decl] = false // a caller that unlocks after it counts on the leak
	}
	if l.isHelperPublic() {
		return true
	}
	for decl := range syntax.All[*ast.FuncDecl](l.Files...) {
		if decl.Body != nil && !slices.Contains(l.Helpers, decl) && (l.releasesForOthers(decl) || l.storesAlias(decl)) {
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

func (l *Lock) isHelperPublic() bool {
	return slices.ContainsFunc(l.Helpers, func(decl *ast.FuncDecl) bool { return decl != nil && decl.Name.IsExported() })
}

// is reports whether a method takes or releases what may be the lock.
func (l *Lock) is(role rules.Role, method *ast.SelectorExpr) bool {
	callee := l.Callee(&ast.CallExpr{Fun: method})
	if callee.Op(role, l.Pair) == nil {
		decl := l.Declaration(callee.Func)
		return role == rules.Release && decl != nil && slices.Contains(l.Helpers, decl)
	}
	other := LockOf(l.Package, method)
	if other == l.Var || !IsAlias(l.Var) {
		return other == l.Var
	}
	// A local pointer can lead to any lock, as after "mu := &s.mu".
	return IsAlias(other) || !l.Var.IsField() && l.Var.Kind() != types.PackageVar
}

func (l *Lock) releasesForOthers(decl *ast.FuncDecl) bool {
	var tree *syntax.Tree
	for method := range syntax.All[*ast.SelectorExpr](decl) {
		if !l.is(rules.Release, method) {
			continue
		}
		if tree == nil {
			tree = syntax.NewTree(l.Package, decl)
		}
		// What a function hands to its own goroutine under another name is its own hold.
		isOtherName := LockOf(l.Package, method) != l.Var && IsAlias(l.Var)
		if tree.CallOf(method) == nil || !l.isTakenBefore(tree, method, isOtherName) {
			return true
		}
	}
	return false
}

// storesAlias reports whether decl puts the lock's address where it can be unlocked under another name.
// A sync.Cond locks it again before it returns.
func (l *Lock) storesAlias(decl *ast.FuncDecl) bool {
	aliases := 0
	isAlias := func(n ast.Node) bool {
		e := syntax.AddressOf(n)
		if field, ok := e.(*ast.SelectorExpr); ok {
			e = field.Sel
		}
		v := l.Package.Var(e)
		return v != nil && v.Origin() == l.Var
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
func (l *Lock) isTakenBefore(tree *syntax.Tree, n ast.Node, acrossGo bool) bool {
	function := tree.FunctionOf(n)
	for call := range syntax.All[*ast.CallExpr](function) {
		if call.Pos() < n.Pos() && l.isTakenBy(call) {
			return true
		}
	}
	call := tree.CallOf(function)
	return call != nil && (acrossGo || !syntax.Is[*ast.GoStmt](tree.Parent[call])) && l.isTakenBefore(tree, call, acrossGo)
}

// isTakenBy reports whether a call takes the lock, or is of a function that can return holding it.
func (l *Lock) isTakenBy(call *ast.CallExpr) bool {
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
