package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/summary"
	"github.com/pairlint/pairlint/rules"
)

// holders says where the handle, and what is made from it, go.
type holders struct {
	// holding has the variables that stop working with the release. derived has
	// also those that merely may, having come from a call that was given one.
	holding, derived map[*types.Var]bool
	// departures are the nodes at which something that needs the handle leaves the function.
	departures []ast.Node
	// keptAtEnd says that the handle lives on when control reaches the closing brace, or recovers.
	keptAtEnd bool
}

func (s *site) findHolders() {
	s.holding, s.derived = s.spread(false), s.spread(true)
	evidence := s.verdict.Evidence
	for _, instr := range slices.Concat(evidence.HandOvers, evidence.Keeps) {
		switch node := s.nodeOf(instr); {
		case node == nil:
			s.keptAtEnd = true
		case s.isOwnMethod(node):
			s.guessed = true
		default:
			s.departures = append(s.departures, node)
		}
	}
	s.departures = append(s.departures, s.outflows(false)...)
	slices.SortFunc(s.departures, func(a, b ast.Node) int { return int(a.Pos() - b.Pos()) })
}

// isOwnMethod reports whether n calls a method of a handle that has one owner, and
// names no new one. The method may store the handle out of sight, but that seldom makes one.
func (s *site) isOwnMethod(n ast.Node) bool {
	call, ok := n.(*ast.CallExpr)
	if !ok || s.verdict.Pair.Kind != rules.Resource || receiver(call) == nil || s.source(receiver(call)) != s.name {
		return false
	}
	return !s.doesToReceiver(call, func(_ summary.Place, e summary.Effect) bool {
		return slices.ContainsFunc(e.Holders, func(holder summary.Place) bool { return holder.Root == summary.Param && holder.Index > 0 })
	})
}

// spread returns the variables that the handle flows into.
func (s *site) spread(loosely bool) map[*types.Var]bool {
	vars := map[*types.Var]bool{}
	if s.isLock() {
		return vars
	}
	if s.variable != nil {
		vars[s.variable] = true
	}
	if s.verdict.Pair.ByCall { // a context ends with its cancel function
		for _, e := range s.results {
			if v := s.root(e); v != nil && s.depends(v.Type(), loosely) {
				vars[v] = true
			}
		}
	}
	for size := -1; size != len(vars); {
		size = len(vars)
		for n := range ast.Preorder(s.body) {
			left, _ := assignment(n)
			for i := range left {
				if v := s.root(left[i]); v != nil && declaredIn(v, s.body) && s.assignsHolder(n, i, vars, loosely) {
					vars[v] = true
				}
			}
		}
	}
	return vars
}

// assignsHolder reports whether an assignment puts something that needs the handle in its ith operand.
func (s *site) assignsHolder(n ast.Node, i int, vars map[*types.Var]bool, loosely bool) bool {
	left, right := assignment(n)
	if len(right) == 0 || n.End() < s.call.Pos() || isBlank(left[i]) {
		return false
	}
	if len(right) == len(left) {
		return s.carries(right[i], vars, loosely)
	}
	return s.carries(right[0], vars, loosely) && s.depends(s.Info.TypeOf(left[i]), loosely)
}

// carries reports whether the value of e needs the handle.
func (s *site) carries(e ast.Expr, vars map[*types.Var]bool, loosely bool) bool {
	some := func(list ...ast.Expr) bool {
		return slices.ContainsFunc(list, func(e ast.Expr) bool { return e != nil && s.carries(e, vars, loosely) })
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, _ := s.Info.Uses[e].(*types.Var)
		return vars[v]
	case *ast.FuncLit:
		return s.mentionsAny(e, vars)
	case *ast.CompositeLit:
		return some(e.Elts...)
	case *ast.KeyValueExpr:
		return some(e.Value)
	case *ast.UnaryExpr:
		return e.Op == token.AND && (some(e.X) || vars[s.root(e.X)])
	case *ast.SliceExpr:
		return some(e.X)
	case *ast.TypeAssertExpr:
		return some(e.X)
	case *ast.SelectorExpr:
		return some(e.X) && (s.source(e) == s.name+s.suffix || s.depends(s.Info.TypeOf(e), loosely))
	case *ast.IndexExpr:
		return some(e.X) && s.depends(s.Info.TypeOf(e), true)
	case *ast.StarExpr:
		return some(e.X) && s.depends(s.Info.TypeOf(e), true)
	case *ast.CallExpr:
		if e == s.call {
			return s.hoisted != nil
		}
		return (some(e.Args...) || some(receiver(e))) && s.passesOn(e, some(receiver(e)), loosely)
	}
	return false
}

// passesOn reports whether the result of a call needs what the call was given.
func (s *site) passesOn(call *ast.CallExpr, asReceiver, loosely bool) bool {
	t := s.Info.TypeOf(call)
	name, isC := s.calleeName(call)
	switch callee := s.callee(call); {
	case s.isConversion(call):
		return !isBasic(t, types.IsString)
	case callee != nil && (callee.Pkg() == nil || callee.Pkg() == types.Unsafe) && name != "Error":
		return name == "String" || s.depends(t, true)
	case isC:
		return name != "GoBytes" && (s.typ != nil && isNilable(t) && types.Identical(t, s.typ) || loosely && s.depends(t, true))
	case asReceiver && !s.Standard(pkgOf(callee)) && isSlice(t):
		return true // a view of a buffer
	}
	return s.depends(t, loosely)
}

func pkgOf(obj types.Object) *types.Package {
	if obj == nil {
		return nil
	}
	return obj.Pkg()
}

func isSlice(t types.Type) bool {
	_, ok := t.Underlying().(*types.Slice)
	return ok
}

// activeMethods mark a type whose values go on working with what they were made from.
var activeMethods = []string{"Close", "Done", "Next", "Read", "Recv", "Release", "Scan", "Send", "Wait", "Write"}

// depends reports whether a value of type t surely, or loosely may, need what it was made from.
func (s *site) depends(t types.Type, loosely bool) bool {
	if t == nil || isError(t) {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Tuple:
		return slices.ContainsFunc(slices.Collect(u.Variables()), func(v *types.Var) bool { return s.depends(v.Type(), loosely) })
	case *types.Basic:
		return u.Kind() == types.UnsafePointer
	case *types.Signature, *types.Chan:
		return true
	}
	return loosely || slices.ContainsFunc(activeMethods, func(name string) bool {
		method, _, _ := types.LookupFieldOrMethod(t, true, nil, name)
		return method != nil
	})
}

func (s *site) mentionsAny(n ast.Node, vars map[*types.Var]bool) bool {
	for id := range all[*ast.Ident](n) {
		if v, ok := s.Info.Uses[id].(*types.Var); ok && vars[v] {
			return true
		}
	}
	return s.hoisted != nil && within(s.call, n)
}

// outflows returns the statements that let something made from the handle outlive the function.
// What the function passes on in spite of releasing the handle evidently does not need it.
func (s *site) outflows(loosely bool) []ast.Node {
	vars := s.holding
	if loosely {
		vars = s.derived
	}
	var found []ast.Node
	for n := range all[ast.Stmt](s.body) {
		flows := false
		switch n := n.(type) {
		case *ast.GoStmt:
			flows = s.mentionsAny(n, s.derived)
		case *ast.SendStmt:
			flows = s.carries(n.Value, vars, loosely) && !s.isReleasedAfter(n)
		case *ast.AssignStmt:
			for i, left := range n.Lhs {
				flows = flows || s.isShared(left) && s.assignsHolder(n, i, vars, loosely) && !s.isReleasedAfter(n)
			}
			flows = flows || s.verdict.Pair.ByCall && within(s.call, n) && slices.ContainsFunc(s.results, s.isShared)
		case *ast.ReturnStmt:
			flows = !s.isInLiteral(n) && !s.isReleasedBy(n) && s.returnsHolder(n, vars, loosely)
		}
		if flows && n.End() > s.call.Pos() {
			found = append(found, n)
		}
	}
	return found
}

func (s *site) returnsHolder(ret *ast.ReturnStmt, vars map[*types.Var]bool, loosely bool) bool {
	if len(ret.Results) > 0 {
		return slices.ContainsFunc(ret.Results, func(e ast.Expr) bool { return s.carries(e, vars, loosely) })
	}
	for stmt := range all[*ast.AssignStmt](s.body) {
		for i, left := range stmt.Lhs {
			if v := s.root(left); v != nil && v.Kind() == types.ResultVar && s.assignsHolder(stmt, i, vars, loosely) {
				return true
			}
		}
	}
	return s.verdict.Pair.ByCall && slices.ContainsFunc(s.results, func(e ast.Expr) bool {
		v := s.root(e)
		return vars[v] && v.Kind() == types.ResultVar
	})
}

// isShared reports whether what is assigned to e can be seen from outside the function.
func (s *site) isShared(e ast.Expr) bool {
	v := s.root(e)
	if is[*ast.Ident](e) {
		return v != nil && !isBlank(e) && !declaredIn(v, s.function)
	}
	return v == nil || !declaredIn(v, s.body)
}

// isReleasedBy reports whether the handle has always been released when a return is done.
func (s *site) isReleasedBy(ret *ast.ReturnStmt) bool {
	return slices.ContainsFunc(s.releases, func(r release) bool {
		return within(r.node, ret) || s.dominates(s.statementOf(r.node), ret)
	})
}

// isReleasedAfter reports whether the main path from n leads to a release. One in
// a side branch says little: a callee that fails often leaves the handle with its caller.
func (s *site) isReleasedAfter(n ast.Node) bool {
	return slices.ContainsFunc(s.releases, func(r release) bool {
		stmt := s.statementOf(r.node)
		if stmt == nil {
			return false
		}
		if is[*ast.DeferStmt](stmt) && s.dominates(stmt, n) {
			return true
		}
		return within(n, s.parent[stmt]) && !s.isInLiteral(stmt) && s.reaches(n, r.node.Pos())
	})
}
