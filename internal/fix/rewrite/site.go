package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/flow"
	"github.com/pairlint/pairlint/rules"
)

// A site is an acquire that leaks, with what its function does around it.
type site struct {
	tree
	verdict  flow.Verdict
	call     *ast.CallExpr
	stmt     ast.Stmt // the one in a list that holds the call
	function ast.Node // the innermost one around it
	body     *ast.BlockStmt
	releases []release

	handle
	anchor
	holders
	release string // the call to add
	needs   Needs
	guessed bool // the release or the ownership rests on a guess
}

// A release is a place where the function already releases the handle.
type release struct {
	node      ast.Node
	instr     ssa.Instruction // nil if no path of the analysis runs it
	unchecked bool            // the analysis would not report another release on the same path
}

func newSite(fn *Function, verdict flow.Verdict) *site {
	if verdict.Evidence == nil || slices.ContainsFunc(verdict.Reports, func(r flow.Report) bool { return !canMend(r, verdict) }) {
		return nil
	}
	s := &site{tree: newTree(fn), verdict: verdict}
	if s.call, _ = s.nodeOf(verdict.At).(*ast.CallExpr); s.call == nil {
		return nil
	}
	s.stmt = s.statementOf(s.call)
	if s.function, s.body = s.functionOf(s.call); s.stmt == nil || s.hasBackwardOrEarlyGoto() || !s.findHandle() {
		return nil
	}
	for _, r := range verdict.Evidence.Releases {
		node := s.nodeOf(r.At)
		if node == nil {
			return nil
		}
		// A count that was not zero before the acquire is not known to reach zero.
		unchecked := r.Unchecked || s.keyed && (verdict.Pair.Kind == rules.Refcount || verdict.Pair.Owed != rules.Always)
		if i := slices.IndexFunc(s.releases, func(r release) bool { return r.node == node }); i >= 0 {
			s.releases[i].unchecked = s.releases[i].unchecked || unchecked
		} else {
			s.releases = append(s.releases, release{node, r.At, unchecked})
		}
	}
	slices.SortFunc(s.releases, func(a, b release) int { return int(a.node.Pos() - b.node.Pos()) })
	return s
}

// canMend reports whether a release in the function can be the cure for r. It is
// not where the handle is still in use, or is already misused.
func canMend(r flow.Report, verdict flow.Verdict) bool {
	return (r.Check == finding.Leak || r.Check == finding.PanicLeak) && r.At == verdict.At && r.Reason != flow.Stranded && r.Reason != flow.BesideError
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
		if _, isName := n.(*ast.Ident); !isName && n.Pos() <= pos && pos < n.End() {
			found = n
		}
	}
	return found
}

func (s *site) isLock() bool { return s.verdict.Pair.Kind == rules.Lock }

// mayRepeat reports whether a second release is harmless. A holder's own Close may do more than the pair's.
func (s *site) mayRepeat() bool {
	o := s.verdict.Obligation
	return o.Pair.Repeat && o.Release == "" && (o.Holder == nil || o.Holder.Depth() == 0 || s.suffix != "")
}

// loop returns the innermost loop of the function around the acquire, or nil.
func (s *site) loop() ast.Node {
	for n := range s.outwards(s.call) {
		if n == s.function {
			break
		}
		if isLoop(n) {
			return n
		}
	}
	return nil
}

func (s *site) gotos() []*ast.BranchStmt {
	return slices.DeleteFunc(slices.Collect(all[*ast.BranchStmt](s.body)), func(b *ast.BranchStmt) bool { return b.Tok != token.GOTO })
}

// hasBackwardOrEarlyGoto reports whether a goto can repeat the acquire or pass it by.
func (s *site) hasBackwardOrEarlyGoto() bool {
	return slices.ContainsFunc(s.gotos(), func(b *ast.BranchStmt) bool {
		return b.Pos() < s.stmt.Pos() || s.Info.Uses[b.Label].Pos() < b.Pos()
	})
}

// isReassigned reports whether the text of the release may name another handle later on.
func (s *site) isReassigned() bool {
	for stmt := range all[*ast.AssignStmt](s.body) {
		for _, left := range stmt.Lhs {
			if !within(s.call, stmt) && (stmt.Pos() > s.call.Pos() || s.isInLiteral(stmt)) && s.isPartOfHandle(left) {
				return true
			}
		}
	}
	return false
}

// isPartOfHandle reports whether e is the handle's expression, a prefix of it, or a variable in it.
func (s *site) isPartOfHandle(e ast.Expr) bool {
	if s.operand == nil {
		return false
	}
	if id, ok := e.(*ast.Ident); ok {
		v, _ := s.Info.Uses[id].(*types.Var)
		return v != nil && (v == s.variable || s.mentions(s.operand, v))
	}
	text := s.source(e)
	return s.root(e) == s.variable && (s.name+s.suffix == text || len(s.name) > len(text) && s.name[:len(text)+1] == text+".")
}
