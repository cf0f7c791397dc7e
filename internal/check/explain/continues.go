package explain

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// SSA keeps no trace of a continue statement: a jump has no position, and a
// block that only jumps is removed. So the statement is found from the block
// that the jump leaves.

// continueOf returns the statement by which a block ends an iteration, or nil
// if it reaches the end of the loop's body.
func (x *syntax) continueOf(block *ssa.BasicBlock) *ast.BranchStmt {
	if block == nil {
		return nil
	}
	pos := x.reach(block)
	if len(block.Succs) == 2 {
		if stmt := x.bareContinue(block, pos); stmt != nil {
			return stmt
		}
	}
	for _, n := range x.enclosing(pos) {
		switch n.(type) {
		case *ast.FuncLit, *ast.FuncDecl:
			return nil
		}
		if stmt := finalContinue(n); stmt != nil {
			return stmt
		}
	}
	return nil
}

// bareContinue returns the continue that the test at the end of block leads to
// with nothing between, as in "if skip { continue }".
func (x *syntax) bareContinue(block *ssa.BasicBlock, pos token.Pos) *ast.BranchStmt {
	test := x.testAfter(block.Parent(), pos)
	stmt, isIf := test.(*ast.IfStmt)
	switch {
	case test == nil:
		return nil
	case !isIf && !slices.ContainsFunc(block.Succs, isThen):
		return finalContinue(test)
	case !isIf:
		return nil
	case slices.ContainsFunc(block.Succs, isThen):
		return finalContinue(stmt.Else) // the body has a block of its own, so this is the other edge
	}
	return finalContinue(stmt.Body)
}

// isThen reports whether a block starts the body of an if or of a case.
func isThen(block *ssa.BasicBlock) bool {
	return slices.Contains([]string{"if.then", "switch.body", "typeswitch.body", "select.body"}, block.Comment)
}

// finalContinue returns the continue or goto that ends a block or a case.
func finalContinue(n ast.Node) *ast.BranchStmt {
	var list []ast.Stmt
	switch n := n.(type) {
	case *ast.BlockStmt:
		list = n.List
	case *ast.CaseClause:
		list = n.Body
	case *ast.CommClause:
		list = n.Body
	}
	if len(list) == 0 {
		return nil
	}
	if stmt, ok := list[len(list)-1].(*ast.BranchStmt); ok && (stmt.Tok == token.CONTINUE || stmt.Tok == token.GOTO) {
		return stmt
	}
	return nil
}

// reach returns a position that control has passed by the end of a block, with no test between.
func (x *syntax) reach(block *ssa.BasicBlock) token.Pos {
	var last token.Pos
	for _, instr := range block.Instrs {
		if _, isPhi := instr.(*ssa.Phi); !isPhi { // a phi is at its variable's declaration
			last = max(last, x.src.Pos(instr.Pos()))
		}
	}
	if last.IsValid() {
		return last
	}
	if block.Idom() == nil {
		return x.src.Pos(block.Parent().Pos())
	}
	// It has no code but, perhaps, the test of a variable. Its kind says where it is from the test before.
	before := x.reach(block.Idom())
	if len(block.Idom().Succs) < 2 || strings.HasPrefix(block.Comment, "cond.") {
		return before
	}
	test := x.testAfter(block.Parent(), before)
	stmt, isIf := test.(*ast.IfStmt)
	switch {
	case test == nil:
		return before
	case isThen(block):
		return endOfTest(test)
	case isIf && block.Comment == "if.else":
		return stmt.Body.End()
	}
	return test.End()
}

// testAfter returns the first if statement or case of fn whose test ends after pos, or nil.
func (x *syntax) testAfter(fn *ssa.Function, pos token.Pos) ast.Node {
	around := x.enclosing(x.src.Pos(fn.Pos()))
	i := slices.IndexFunc(around, func(n ast.Node) bool {
		_, isDecl := n.(ast.Decl)
		return isDecl
	})
	if i < 0 {
		return nil
	}
	var found ast.Node
	ast.Inspect(around[i], func(n ast.Node) bool {
		if found != nil || n == nil || n.End() <= pos {
			return false
		}
		if _, isLiteral := n.(*ast.FuncLit); isLiteral && n.Pos() > pos {
			return false
		}
		if endOfTest(n) > pos {
			found = n
		}
		return true
	})
	return found
}

// endOfTest returns the brace or colon after the test of an if statement or a case.
func endOfTest(n ast.Node) token.Pos {
	switch n := n.(type) {
	case *ast.IfStmt:
		return n.Body.Lbrace
	case *ast.CaseClause:
		return n.Colon
	case *ast.CommClause:
		return n.Colon
	}
	return token.NoPos
}
