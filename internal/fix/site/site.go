// Package site describes one acquire that leaks, and what its function does around it.
//
// A [Site] says how the source names the handle, where it is released or handed over, which
// exits lose it and whether they report a failure. It does not trust the analysis that found
// the leak to have seen every path or every holder, and asks packages paths and holding:
//
//	f, err := os.Open(path) // the call; the handle is f
//	if err != nil {
//		return err
//	} // the anchor: only a success gets here
//	if err := read(f); err != nil {
//		return err // an exit, which fails
//	}
//	return f.Close() // an end
//
// Package rewrite makes edits for a site, and package doubt judges them.
package site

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
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/internal/report/finding"
	"github.com/pairlint/pairlint/rules"
)

// A Site is an acquire that leaks, with what its function does around it.
type Site struct {
	*Function
	Verdict   verdict.Verdict
	Pair      *rules.Pair
	Call      *ast.CallExpr
	Stmt      ast.Stmt // the one in a list that holds the call
	Enclosing ast.Node // the innermost function around it
	Body      *ast.BlockStmt
	handle

	Holders              *holding.Map
	Paths                *paths.Paths
	Releases, Departures []End // that a path from the acquire reaches
	// KeptAtEnd says that the handle lives on when control reaches the closing brace, or recovers.
	KeptAtEnd bool
	// releasedByEarlier says that code which was deferred or passed on before the acquire can release it.
	releasedByEarlier bool

	Anchor
	Release Release // the call to add
	Defers  bool    // it also runs on any panic, be that part of the finding or not
	Exits   []Exit
	Needs   Needs
	Doubted string // the first reason that came up on the way
}

// New returns the site of a verdict, or nil if no release in its function can mend it.
func New(fn *Function, judged verdict.Verdict) *Site {
	if judged.Usage == nil || slices.ContainsFunc(judged.Reports, func(r verdict.Report) bool { return !canMend(r, judged) }) {
		return nil
	}
	s := &Site{Function: fn, Verdict: judged, Pair: judged.Pair}
	if s.Call, _ = s.NodeOf(judged.At).(*ast.CallExpr); s.Call == nil {
		return nil
	}
	if s.Stmt, s.Enclosing = s.StatementOf(s.Call), s.FunctionOf(s.Call); s.Stmt == nil {
		return nil
	}
	if s.Body = syntax.Body(s.Enclosing); !s.findHandle() {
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
func canMend(r verdict.Report, judged verdict.Verdict) bool {
	isLeak := r.Check == finding.Leak || r.Check == finding.PanicLeak
	isInLoop := slices.ContainsFunc(r.Path, func(e verdict.Event) bool { return e.Kind == verdict.LeavesLoop })
	return isLeak && !isInLoop && r.At == judged.At && r.Reason <= verdict.AcquiredAgain
}

// Doubt notes a reason, unless there is one already.
func (s *Site) Doubt(reason string) { s.Doubted = cmp.Or(s.Doubted, reason) }

// IsLock reports whether the pair is of that kind.
func (s *Site) IsLock() bool { return s.Pair.Kind == rules.Lock }

// IsInLiteral reports whether n is in another function than the acquire.
func (s *Site) IsInLiteral(n ast.Node) bool { return s.FunctionOf(n) != s.Enclosing }

// NodeOf returns the call of an instruction, or else the innermost node at its position, or nil.
func (s *Site) NodeOf(instr ssa.Instruction) ast.Node {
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

func (s *Site) findHolders() {
	handle := holding.Handle{
		Pair: s.Pair, Type: s.HandleType(), Release: explain.Release(s.Verdict.Obligation), Memory: s.isMemory(), Varies: s.Builds.Varies,
	}
	start := holding.Start{Acquire: s.Call, Operand: s.Operand, Vars: map[*types.Var]holding.Grade{}}
	hold := func(e ast.Expr, grade holding.Grade) {
		if v := s.Root(e); v != nil {
			start.Vars[v] = max(start.Vars[v], grade)
		}
	}
	switch isVariable := s.Operand != nil && s.Var(s.Operand) != nil; {
	case isVariable && s.Suffix == "":
		hold(s.Operand, holding.Itself)
	case s.Operand != nil && !s.IsLock():
		hold(s.Operand, holding.Surely)
	}
	if s.Operand != nil && !s.Keyed {
		start.Fresh = s.Var(s.Operand)
	}
	for i, e := range s.results {
		// A context ends with its cancel function. What else comes with a handle may be tied to it too.
		if t := s.ResultType(s.Call, i); e != s.Operand && syntax.IsNilable(t) && !syntax.IsError(t) && !s.isHandleOfItsOwn(i) {
			if hold(e, holding.Maybe); s.Pair.ByCall {
				hold(e, holding.Surely)
			}
		}
	}
	// As the pointer is in pinner.Pin(p).
	for _, arg := range s.Call.Args {
		if s.Keyed && !s.IsLock() && syntax.IsNilable(s.ResultType(arg, 0)) {
			hold(arg, holding.Maybe)
		}
	}
	s.Holders = holding.Find(s.Tree, s.Enclosing, handle, start)
}

// isHandleOfItsOwn reports whether a rule makes another obligation of a result, as of the second end of a pipe.
func (s *Site) isHandleOfItsOwn(result int) bool {
	return slices.ContainsFunc(s.Callee(s.Call).Ops, func(op rules.Op) bool {
		return op.Role == rules.Acquire && op.Value.Root == rules.Result && op.Value.Index == result
	})
}

// HandleType returns the type of what the release is given, or nil.
func (s *Site) HandleType() types.Type {
	t := s.Type
	for field := range strings.SplitSeq(s.Suffix, ".") {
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
func (s *Site) isMemory() bool {
	if s.Type == nil || !s.IsStandard() {
		return true
	}
	_, isSlice := s.Type.Underlying().(*types.Slice)
	return isSlice || s.Keyed
}

// IsStandard reports whether the handle is the standard library's.
func (s *Site) IsStandard() bool {
	first, _, isPath := strings.Cut(strings.TrimLeft(s.Verdict.Origin, "(*"), "/")
	isModule := isPath && strings.Contains(first, ".")
	return s.Pair.Builtin && !isModule && !strings.HasPrefix(first, "C.")
}
