package rewrite

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/check/explain"
	"github.com/pairlint/pairlint/internal/fix/holding"
	"github.com/pairlint/pairlint/internal/fix/paths"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A site is an acquire that leaks, with what its function does around it.
type site struct {
	*Function
	verdict  flow.Verdict
	pair     *rules.Pair
	call     *ast.CallExpr
	stmt     ast.Stmt // the one in a list that holds the call
	function ast.Node // the innermost one around it
	body     *ast.BlockStmt
	handle

	holders              *holding.Map
	paths                *paths.Paths
	releases, departures []end // that a path from the acquire reaches
	// keptAtEnd says that the handle lives on when control reaches the closing brace, or recovers.
	keptAtEnd bool
	// releasedByEarlier says that code which was deferred or passed on before the acquire can release it.
	releasedByEarlier bool

	anchor
	release release // the call to add
	defers  bool    // it also runs on any panic, be that part of the finding or not
	exits   []exit
	needs   Needs
	doubted string // the first reason that came up on the way
}

func newSite(fn *Function, verdict flow.Verdict) *site {
	if verdict.Evidence == nil || slices.ContainsFunc(verdict.Reports, func(r flow.Report) bool { return !canMend(r, verdict) }) {
		return nil
	}
	s := &site{Function: fn, verdict: verdict, pair: verdict.Pair}
	if s.call, _ = s.nodeOf(verdict.At).(*ast.CallExpr); s.call == nil {
		return nil
	}
	if s.stmt, s.function = s.StatementOf(s.call), s.FunctionOf(s.call); s.stmt == nil {
		return nil
	}
	if s.body = syntax.Body(s.function); !s.findHandle() {
		return nil
	}
	s.findHolders()
	if !s.findEnds() {
		return nil
	}
	return s
}

// canMend reports whether a release in the function can be the cure for r. It is
// not where the handle is still in use, or is already misused.
func canMend(r flow.Report, verdict flow.Verdict) bool {
	isLeak := r.Check == finding.Leak || r.Check == finding.PanicLeak
	return isLeak && r.At == verdict.At && r.Reason != flow.Stranded && r.Reason != flow.BesideError
}

func (s *site) doubt(reason string) { s.doubted = cmp.Or(s.doubted, reason) }

func (s *site) isLock() bool { return s.pair.Kind == rules.Lock }

func (s *site) isInLiteral(n ast.Node) bool { return s.FunctionOf(n) != s.function }

// isHeldIn reports whether the handle can be held at the start of a statement, or is acquired in it.
func (s *site) isHeldIn(stmt ast.Stmt) bool {
	return s.paths.Before[stmt][paths.Held] != nil || syntax.Within(s.call, stmt)
}

// nodeOf returns the call of an instruction, or else the innermost node at its position, or nil.
func (s *site) nodeOf(instr ssa.Instruction) ast.Node {
	pos := instr.Pos()
	if call, ok := instr.(ssa.CallInstruction); ok {
		pos = call.Common().Pos()
	}
	var found ast.Node
	for n := range ast.Preorder(s.Decl) {
		if call, ok := n.(*ast.CallExpr); ok && pos.IsValid() && call.Lparen == pos {
			return call
		}
		if !syntax.Is[*ast.Ident](n) && n.Pos() <= pos && pos < n.End() {
			found = n
		}
	}
	return found
}

func (s *site) findHolders() {
	handle := holding.Handle{
		Pair: s.pair, Type: s.handleType(), Release: explain.Release(s.verdict.Obligation), Memory: s.isMemory(), Varies: s.Builds.Varies,
	}
	start := holding.Start{Acquire: s.call, Operand: s.operand, Vars: map[*types.Var]holding.Grade{}}
	hold := func(e ast.Expr, grade holding.Grade) {
		if v := s.Root(e); v != nil {
			start.Vars[v] = max(start.Vars[v], grade)
		}
	}
	switch isVariable := s.operand != nil && s.Var(s.operand) != nil; {
	case isVariable && s.suffix == "":
		hold(s.operand, holding.Itself)
	case s.operand != nil && !s.isLock():
		hold(s.operand, holding.Surely)
	}
	if s.operand != nil && !s.keyed {
		start.Fresh = s.Var(s.operand)
	}
	for i, e := range s.results {
		// A context ends with its cancel function. What else comes with a handle may be tied to it too.
		if t := s.ResultType(s.call, i); e != s.operand && syntax.IsNilable(t) && !syntax.IsError(t) && !s.isHandleOfItsOwn(i) {
			if hold(e, holding.Maybe); s.pair.ByCall {
				hold(e, holding.Surely)
			}
		}
	}
	// As the pointer is in pinner.Pin(p).
	for _, arg := range s.call.Args {
		if s.keyed && !s.isLock() && syntax.IsNilable(s.ResultType(arg, 0)) {
			hold(arg, holding.Maybe)
		}
	}
	s.holders = holding.Find(s.Tree, s.function, handle, start)
}

// isHandleOfItsOwn reports whether a rule makes another obligation of a result, as of the second end of a pipe.
func (s *site) isHandleOfItsOwn(result int) bool {
	return slices.ContainsFunc(s.Callee(s.call).Ops, func(op rules.Op) bool {
		return op.Role == rules.Acquire && op.Value.Root == rules.Result && op.Value.Index == result
	})
}

// handleType returns the type of what the release is given, or nil.
func (s *site) handleType() types.Type {
	t := s.typ
	for field := range strings.SplitSeq(s.suffix, ".") {
		if field != "" && t != nil {
			if obj, _, _ := types.LookupFieldOrMethod(t, true, s.Types, field); obj != nil {
				t = obj.Type()
			}
		}
	}
	return t
}

// isMemory reports whether text and numbers that come from the handle may lie inside it. The
// standard library's objects give out copies.
func (s *site) isMemory() bool {
	if s.typ == nil || !s.isStandard() {
		return true
	}
	_, isSlice := s.typ.Underlying().(*types.Slice)
	return isSlice || s.keyed
}

// isStandard reports whether the handle is the standard library's.
func (s *site) isStandard() bool {
	first, _, isPath := strings.Cut(strings.TrimLeft(s.verdict.Origin, "(*"), "/")
	isModule := isPath && strings.Contains(first, ".")
	return s.pair.Builtin && !isModule && !strings.HasPrefix(first, "C.")
}
