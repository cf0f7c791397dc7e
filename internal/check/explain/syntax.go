package explain

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/code/source"
)

// maxText bounds the length of an expression that is quoted.
const maxText = 60

// A syntax finds the source of instructions.
type syntax struct {
	src   *source.Package
	calls map[*source.File]map[token.Pos]*ast.CallExpr // by the parenthesis that SSA records
}

func newSyntax(src *source.Package) *syntax {
	return &syntax{src: src, calls: map[*source.File]map[token.Pos]*ast.CallExpr{}}
}

// call returns the call expression of instr as the user wrote it, or nil.
func (x *syntax) call(instr ssa.Instruction) *ast.CallExpr {
	c, ok := instr.(ssa.CallInstruction)
	if !ok {
		return nil
	}
	pos := c.Common().Pos()
	file := x.src.File(pos)
	if file == nil {
		return nil
	}
	if x.calls[file] == nil {
		x.calls[file] = indexCalls(file)
	}
	return x.calls[file][pos]
}

func indexCalls(file *source.File) map[token.Pos]*ast.CallExpr {
	if file.IsCgo() {
		return cgo.Calls(file.Typed, file.Original)
	}
	calls := map[token.Pos]*ast.CallExpr{}
	for n := range ast.Preorder(file.Typed) {
		if call, ok := n.(*ast.CallExpr); ok {
			calls[call.Lparen] = call
		}
	}
	return calls
}

// start returns where the source of instr begins.
func (x *syntax) start(instr ssa.Instruction) token.Pos {
	if call := x.call(instr); call != nil {
		return call.Pos()
	}
	pos := x.src.Pos(instr.Pos())
	if !pos.IsValid() {
		// An implicit return, or the call of an iterator.
		if _, ok := instr.(*ssa.Return); ok && instr.Parent().Syntax() != nil {
			return x.src.Pos(instr.Parent().Syntax().End() - 1)
		}
		if c, ok := instr.(*ssa.Call); ok && len(c.Call.Args) == 1 {
			if body, ok := c.Call.Args[0].(*ssa.MakeClosure); ok {
				return x.src.Pos(body.Fn.Pos())
			}
		}
		return x.src.Pos(instr.Parent().Pos())
	}
	switch instr.(type) {
	case *ssa.Panic, *ssa.TypeAssert, *ssa.Send:
		for _, n := range x.enclosing(pos) {
			switch n.(type) {
			case *ast.CallExpr, *ast.TypeAssertExpr, *ast.SendStmt:
				return n.Pos()
			}
		}
	}
	return pos
}

// enclosing returns the nodes around a position of an original file, innermost first.
func (x *syntax) enclosing(pos token.Pos) []ast.Node {
	file := x.src.File(pos)
	if file == nil {
		return nil
	}
	path, _ := astutil.PathEnclosingInterval(file.Original, pos, pos+1)
	return path
}

// statement identifies the statement of instr. Each line of a statement that
// spans several, such as a struct literal, counts as one.
func (x *syntax) statement(instr ssa.Instruction) [2]int {
	pos := x.start(instr)
	for _, n := range x.enclosing(pos) {
		if _, ok := n.(ast.Stmt); ok {
			return [2]int{int(n.Pos()), x.line(pos)}
		}
	}
	return [2]int{int(pos)}
}

// parent returns the node around a call, seen through parentheses and conversions to pointer types.
func (x *syntax) parent(call *ast.CallExpr) (parent ast.Node, child ast.Expr) {
	child = call
	file := x.src.File(call.Pos())
	path, _ := astutil.PathEnclosingInterval(file.Original, call.Pos(), call.End())
	for _, n := range path {
		if e, ok := n.(ast.Expr); ok && (n == call || operand(e) == call) {
			child = e
		} else if n.Pos() <= call.Pos() && n != call {
			return n, child
		}
	}
	return nil, child
}

// operand strips parentheses and the conversions that can be told from calls without types.
func operand(e ast.Expr) ast.Expr {
	for {
		e = ast.Unparen(e)
		call, ok := e.(*ast.CallExpr)
		if !ok || len(call.Args) != 1 {
			return e
		}
		_, toPointer := ast.Unparen(call.Fun).(*ast.StarExpr)
		if name := types.ExprString(call.Fun); !toPointer && name != "unsafe.Pointer" && name != "uintptr" {
			return e
		}
		e = call.Args[0]
	}
}

func (x *syntax) line(pos token.Pos) int { return x.src.Fset.Position(pos).Line }

// text quotes an expression on one line.
func text(e ast.Expr) string {
	s := strings.Join(strings.Fields(types.ExprString(e)), " ")
	if utf8.RuneCountInString(s) > maxText {
		return string([]rune(s)[:maxText-3]) + "..."
	}
	return s
}

// condition returns the expression that a branch tests, or nil if the user wrote none.
func (x *syntax) condition(branch *ssa.If) ast.Expr {
	cond, ok := branch.Cond.(ssa.Instruction)
	if !ok || !cond.Pos().IsValid() {
		return nil
	}
	if call := x.call(cond); call != nil && cond.Block() == branch.Block() {
		return call
	}
	test, ok := cond.(*ssa.BinOp)
	if !ok {
		return nil
	}
	for _, n := range x.enclosing(x.src.Pos(test.Pos())) {
		if e, ok := n.(*ast.BinaryExpr); ok && e.Op == test.Op {
			return e
		}
		if _, ok := n.(ast.Stmt); ok {
			break
		}
	}
	return nil
}

// isDeferred reports whether the user wrote the call in a defer statement.
func (x *syntax) isDeferred(instr ssa.Instruction) bool {
	call := x.call(instr)
	if call == nil {
		return false
	}
	parent, _ := x.parent(call)
	_, ok := parent.(*ast.DeferStmt)
	return ok
}
