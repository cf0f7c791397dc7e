package doubt

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/check/explain"
	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// This file asks whether a release does more than give the handle back. The Close of a file
// that is written in one piece renames it into place, which a path that failed must not do.
// The packs say what their releases do. For any other there must be a sign that it is mild,
// and none that it is not. A name is such a sign, and is never enough to overrule a body.

// NameOf returns the name of the function, method or function value that a call calls.
func NameOf(s *site.Site, call *ast.CallExpr) string {
	if name := s.Callee(call).Name; name != "" {
		return name
	}
	return site.LastWord(types.ExprString(call.Fun))
}

// OfCall says what a call that releases the handle may do besides, or returns "".
func OfCall(s *site.Site, call *ast.CallExpr) string {
	callee := s.Callee(call)
	isRuled := callee.Op(rules.Release, s.Pair) != nil
	if holder := s.Verdict.Holder; holder == nil || holder.Depth() == 0 && !holder.Has(summary.Wrap) || s.Suffix != "" {
		isOwnMethod := s.Receiver(call) != nil && s.Source(s.Receiver(call)) == s.Name+s.Suffix && s.Rules.ReleasedByMethod(s.Pair, callee.Name)
		isRuled = isRuled || isOwnMethod || callee.Name == "" && s.Pair.ByCall
	} else if callee.Func != nil && types.IsInterface(s.Type) {
		isRuled = false // the method is the wrapper's
	}
	// What a function returns for its lock is the unlock.
	return OfCallee(s, callee, isRuled || callee.Name == "" && s.IsLock() && (GivesBack.In(NameOf(s, call)) || NameOf(s, call) == "done"))
}

// OfCallee says what a release may do besides, or returns "". isRuled says that it is one of the pair's own.
func OfCallee(s *site.Site, callee syntax.Callee, isRuled bool) string {
	name, effect := callee.Name, s.Pair.EffectOf(callee.Full)
	if name == "" {
		name = site.LastWord(s.Name + s.Suffix)
	}
	if op := callee.Op(rules.Release, s.Pair); op != nil {
		effect = op.Effect
	}
	if offered := s.Verdict.Summary; offered != nil && !isRuled && effect == 0 && IsPreferred(s, callee) {
		effect = offered.Effect
	}
	var body effects
	if decl := s.Declaration(callee.Func); decl != nil {
		body = effectsOf(s, decl, map[*ast.FuncDecl]bool{})
	}
	switch {
	case effect != 0:
		return name + " " + effect.String() + " as it releases"
	case isRuled && s.Pair.Builtin:
		return ""
	case body == lasting || doesMore(name):
		return name + " does more than release"
	case body == onlyReleases, body == quiet && GivesBack.In(name), isRuled && s.IsLock():
		return ""
	case !GivesBack.In(name):
		return "nothing says that " + name + " only releases"
	case isRuled && returnsError(callee.Func) && s.Method(s.HandleType(), "Write") != nil:
		return name + " may complete what was written"
	case isRuled, body == unknown && isThinWrapper(s, callee.Func):
		return ""
	}
	return name + " may do more than release"
}

// isThinWrapper reports whether another package's function frees what C allocated, and can neither fail nor panic.
func isThinWrapper(s *site.Site, fn *types.Func) bool {
	if fn == nil || !strings.HasPrefix(s.Verdict.Origin, "C.") || returnsError(fn) || s.Summary(fn) == nil {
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

func effectsOf(s *site.Site, decl *ast.FuncDecl, seen map[*ast.FuncDecl]bool) effects {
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
			if n.Op == token.ARROW && isFilledByAcquire(s, n.X) {
				most = max(most, opaque)
			} else if n.Op == token.ARROW {
				most = lasting // as in <-w.done, which never comes if the exit has not started w
			}
		case *ast.CallExpr:
			most = max(most, effectsOfCall(s, n, seen))
		}
	}
	return most
}

func effectsOfCall(s *site.Site, call *ast.CallExpr, seen map[*ast.FuncDecl]bool) effects {
	callee := s.Callee(call)
	op := callee.Op(rules.Release, nil)
	switch {
	case s.IsConversion(call), syntax.Is[*ast.FuncLit](call.Fun), op == nil && holding.IsIdle(s.Package, callee):
		return quiet
	case op != nil && op.Effect != 0, op == nil && doesMore(callee.Name):
		return lasting
	case s.Declaration(callee.Func) != nil && !s.Builds.Varies(callee.Func):
		return effectsOf(s, s.Declaration(callee.Func), seen)
	case op != nil && (op.Pair.Builtin || GivesBack.In(callee.Name)), callee.Full == "runtime.SetFinalizer":
		return onlyReleases
	}
	return opaque
}

// ReleaseName returns that of the release which the finding asks for, or of a milder one if that sounds like a commit.
func ReleaseName(s *site.Site) string {
	name := explain.Release(s.Verdict.Obligation)
	isMild := func(name string) bool {
		return GivesBack.In(site.LastWord(name)) && !doesMore(site.LastWord(name))
	}
	if i := slices.IndexFunc(s.Pair.Releases, isMild); i >= 0 && slices.Contains(s.Pair.Releases, name) && !s.Pair.Builtin && !isMild(name) {
		return s.Pair.Releases[i]
	}
	return name
}

// IsPreferred reports whether a callee is the release that the finding asks for.
func IsPreferred(s *site.Site, callee syntax.Callee) bool {
	name := ReleaseName(s)
	return strings.HasSuffix(name, "."+callee.Name) || callee.Name == "" && (name == summary.CallText || s.Pair.ByCall)
}

// isFilledByAcquire reports whether the acquire sends on a channel, so that a receive only frees its slot.
func isFilledByAcquire(s *site.Site, channel ast.Expr) bool {
	decl := s.Declaration(s.Callee(s.Call).Func)
	if decl == nil {
		return false
	}
	for send := range syntax.All[*ast.SendStmt](decl) {
		if site.LastWord(types.ExprString(send.Chan)) == site.LastWord(types.ExprString(channel)) {
			return true
		}
	}
	return false
}
