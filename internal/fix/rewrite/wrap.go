package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
)

// wrapping puts the statements that hold the handle in a function literal, which defers the release:
//
//	func() {
//		mu.Lock()
//		defer mu.Unlock()
//		...
//	}()
func (s *site) wrapping() (string, []Edit) {
	if s.condition != "" || s.hoisted != nil || s.keptAtEnd || s.isReassigned() || s.isOutputRead() || len(s.gotos()) > 0 {
		return "", nil
	}
	region := s.region()
	if len(region) == 0 || !s.canEnclose(region) {
		return "", nil
	}
	last := region[len(region)-1]
	edits, ok := s.continuesAsReturns(region)
	if !ok {
		return "", nil
	}
	for _, r := range s.releases {
		stmt, deferred := s.replaceable(r)
		if stmt == nil || deferred {
			return "", nil
		}
		if next, _ := s.following(stmt); stmt != last && (len(next) == 0 || !s.isContinue(next[0])) {
			return "", nil
		}
		edits = append(edits, s.remove(stmt))
	}
	opening := []Edit{s.put("func() {\ndefer " + s.release)}
	if is[*ast.ExprStmt](s.stmt) && s.previous == s.stmt && len(s.naming) == 0 {
		opening = []Edit{s.before(s.stmt, "func() {"), s.put("defer " + s.release)}
	}
	closing := s.after(last, "}()")
	if len(s.releases) > 0 && within(s.releases[len(s.releases)-1].node, last) && s.isReplaced(last) {
		edits[len(edits)-1], closing = s.replace(last.Pos(), last.End(), "}()"), Edit{}
	}
	return "defer " + s.release + " in a function literal", slices.Concat(opening, edits, []Edit{closing})
}

func (s *site) isReplaced(stmt ast.Stmt) bool {
	return slices.ContainsFunc(s.releases, func(r release) bool {
		replaced, _ := s.replaceable(r)
		return replaced == stmt
	})
}

// region returns the statements from the anchor to the release that ends them, or else to the end of the scope.
func (s *site) region() []ast.Stmt {
	if i := slices.IndexFunc(s.rest, s.isReplaced); i >= 0 {
		return s.rest[:i+1]
	}
	if s.endsWithScope() && s.loop() != nil {
		return s.rest
	}
	return nil
}

// canEnclose reports whether the statements mean the same inside a function literal, as far as they do not branch.
func (s *site) canEnclose(region []ast.Stmt) bool {
	from, to := region[0].Pos(), region[len(region)-1].End()
	for n := range all[ast.Node](region...) {
		call, isCall := n.(*ast.CallExpr)
		if isCall && s.source(call.Fun) == "recover" || (is[*ast.ReturnStmt](n) || is[*ast.DeferStmt](n)) && !s.isInLiteral(n) {
			return false
		}
		// In the literal, := would declare anew what it now only assigns.
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && s.parent[n] == s.scope {
			for _, left := range assign.Lhs {
				if v := s.root(left); v != nil && v.Pos() < from && (!declaredIn(v, s.stmt) || s.isUsedFrom(to, v.Pos(), v.Pos()+1)) {
					return false
				}
			}
		}
	}
	return !s.isUsedFrom(to, from, to)
}

// isUsedFrom reports whether anything that is declared between two positions is used after a third.
func (s *site) isUsedFrom(pos, from, to token.Pos) bool {
	for id := range all[*ast.Ident](s.body) {
		if obj := s.Info.Uses[id]; obj != nil && id.Pos() >= pos && from <= obj.Pos() && obj.Pos() < to {
			return true
		}
	}
	return false
}

func (s *site) isContinue(stmt ast.Stmt) bool {
	branch, ok := stmt.(*ast.BranchStmt)
	return ok && branch.Tok == token.CONTINUE && s.targetOf(branch) == s.parent[s.scope]
}

// continuesAsReturns rewrites the branches that leave the region. Only those that skip nothing else can be.
func (s *site) continuesAsReturns(region []ast.Stmt) (edits []Edit, ok bool) {
	for branch := range all[*ast.BranchStmt](region...) {
		switch {
		case s.inScope(s.targetOf(branch)):
		case s.isContinue(branch) && len(region) == len(s.rest):
			edits = append(edits, s.replace(branch.Pos(), branch.End(), "return"))
		default:
			return nil, false
		}
	}
	return edits, true
}
