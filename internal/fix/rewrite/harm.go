package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// This file asks whether a release does more than give the handle back. The Close of a file
// that is written in one piece renames it into place, which a path that failed must not do.
// The packs say what their releases do. For any other there must be a sign that it is mild,
// and none that it is not. A name is such a sign, and is never enough to overrule a body.

// nameOf returns the name of the function, method or function value that a call calls.
func (s *site) nameOf(call *ast.CallExpr) string {
	if name := s.Callee(call).Name; name != "" {
		return name
	}
	return lastWord(types.ExprString(call.Fun))
}

func (s *site) harmOfCall(call *ast.CallExpr) string {
	callee := s.Callee(call)
	isRuled := callee.Op(rules.Release, s.pair) != nil
	if holder := s.verdict.Holder; holder == nil || holder.Depth() == 0 && !holder.Has(summary.Wrap) || s.suffix != "" {
		isOwnMethod := s.Receiver(call) != nil && s.Source(s.Receiver(call)) == s.name+s.suffix && s.Rules.ReleasedByMethod(s.pair, callee.Name)
		isRuled = isRuled || isOwnMethod || callee.Name == "" && s.pair.ByCall
	} else if callee.Func != nil && types.IsInterface(s.typ) {
		isRuled = false // the method is the wrapper's
	}
	// What a function returns for its lock is the unlock.
	return s.harmOf(callee, isRuled || callee.Name == "" && s.isLock() && (givesBack.in(s.nameOf(call)) || s.nameOf(call) == "done"))
}

// harmOf says what a release may do besides, or returns "". isRuled says that it is one of the pair's own.
func (s *site) harmOf(callee syntax.Callee, isRuled bool) string {
	name, effect := callee.Name, s.pair.EffectOf(callee.Full)
	if name == "" {
		name = lastWord(s.name + s.suffix)
	}
	if op := callee.Op(rules.Release, s.pair); op != nil {
		effect = op.Effect
	}
	if offered := s.verdict.Summary; offered != nil && !isRuled && effect == 0 && s.isPreferred(callee) {
		effect = offered.Effect
	}
	var body effects
	if decl := s.Declaration(callee.Func); decl != nil {
		body = s.effectsOf(decl, map[*ast.FuncDecl]bool{})
	}
	switch {
	case effect != 0:
		return name + " " + effect.String() + " as it releases"
	case isRuled && s.pair.Builtin:
		return ""
	case body == lasting || doesMore(name):
		return name + " does more than release"
	case body == onlyReleases, body == quiet && givesBack.in(name), isRuled && s.isLock():
		return ""
	case !givesBack.in(name):
		return "nothing says that " + name + " only releases"
	case isRuled && returnsError(callee.Func) && s.method(s.handleType(), "Write") != nil:
		return name + " may complete what was written"
	case isRuled, body == unknown && s.isThinWrapper(callee.Func):
		return ""
	}
	return name + " may do more than release"
}

// isThinWrapper reports whether another package's function frees what C allocated, and can neither fail nor panic.
func (s *site) isThinWrapper(fn *types.Func) bool {
	if fn == nil || !strings.HasPrefix(s.verdict.Origin, "C.") || returnsError(fn) || s.Summary(fn) == nil {
		return false
	}
	return !slices.ContainsFunc(s.Summary(fn).Exits, func(e summary.Exit) bool { return e.Way != summary.Returns })
}

func returnsError(fn *types.Func) bool {
	return fn != nil && slices.ContainsFunc(slices.Collect(fn.Signature().Results().Variables()), func(v *types.Var) bool { return syntax.IsError(v.Type()) })
}

// effects is the most that a body is seen to do.
type effects uint8

const (
	unknown      effects = iota // there is no body
	quiet                       // it only computes and stores, as putting a message in an outbox does
	onlyReleases                // its calls are mild releases
	opaque                      // it calls other code, takes a lock, or can panic
	lasting                     // it seems to wait, write or delete
)

func (s *site) effectsOf(decl *ast.FuncDecl, seen map[*ast.FuncDecl]bool) effects {
	most := quiet
	if seen[decl] {
		return most
	}
	seen[decl] = true
	for n := range ast.Preorder(decl.Body) {
		switch n := n.(type) {
		case *ast.GoStmt, *ast.SendStmt:
			most = max(most, opaque)
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				most = max(most, opaque)
			}
		case *ast.CallExpr:
			most = max(most, s.effectsOfCall(n, seen))
		}
	}
	return most
}

func (s *site) effectsOfCall(call *ast.CallExpr, seen map[*ast.FuncDecl]bool) effects {
	callee := s.Callee(call)
	op := callee.Op(rules.Release, nil)
	switch {
	case s.IsConversion(call), syntax.Is[*ast.FuncLit](call.Fun), op == nil && holding.IsIdle(s.Package, callee):
		return quiet
	case op != nil && op.Effect != 0, op == nil && doesMore(callee.Name):
		return lasting
	case s.Declaration(callee.Func) != nil && !s.Builds.Varies(callee.Func):
		return s.effectsOf(s.Declaration(callee.Func), seen)
	case op != nil && (op.Pair.Builtin || givesBack.in(callee.Name)), callee.Full == "runtime.SetFinalizer":
		return onlyReleases
	}
	return opaque
}
