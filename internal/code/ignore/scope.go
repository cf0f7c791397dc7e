package ignore

import (
	"go/ast"
	"go/token"
	"go/types"
)

// line is the line of pos in the file itself, whatever //line comments say.
func line(file *token.File, pos token.Pos) int { return file.PositionFor(pos, false).Line }

// ignoreScope returns the lines that a //pairlint:ignore covers: a whole
// function from its doc comment or first line, its own line after code, and
// else the first line after its group of comments.
func ignoreScope(file *token.File, syntax *ast.File, group *ast.CommentGroup, c *ast.Comment) (first, last int) {
	first = line(file, c.Pos())
	for _, decl := range syntax.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && (fn.Doc == group || line(file, fn.Pos()) == first) {
			return line(file, group.Pos()), line(file, fn.End())
		}
	}
	if followsCode(file, syntax, c) {
		return first, first
	}
	return first, line(file, group.End()) + 1
}

// nolintScope returns the lines that golangci-lint gives a //nolint: those of
// its group, and of the node that starts in the same column on the next line.
func nolintScope(file *token.File, syntax *ast.File, group *ast.CommentGroup) (first, last int) {
	start := file.PositionFor(group.Pos(), false)
	first, last = start.Line, line(file, group.End())
	next := last + 1
	ast.Inspect(syntax, func(n ast.Node) bool {
		if n == nil || line(file, n.End()) < next {
			return false
		}
		at := file.PositionFor(n.Pos(), false)
		if at.Line == next && at.Column == start.Column {
			last = max(last, line(file, n.End()))
		}
		return at.Line <= next
	})
	return first, last
}

// callStart returns the first line of the calls whose parenthesis is on a line, or
// that line. Other linters report a call there, and pairlint at its start:
//
//	resp, err := client.
//		Do(req) //nolint:bodyclose
func callStart(file *token.File, syntax *ast.File, at int) int {
	first := at
	ast.Inspect(syntax, func(n ast.Node) bool {
		if n == nil || line(file, n.End()) < at || line(file, n.Pos()) > at {
			return false
		}
		if call, ok := n.(*ast.CallExpr); ok && line(file, call.Lparen) == at {
			first = min(first, line(file, call.Pos()))
		}
		return true
	})
	return first
}

// followsCode reports whether c has code before it on its line.
func followsCode(file *token.File, syntax *ast.File, c *ast.Comment) bool {
	start := file.LineStart(line(file, c.Pos()))
	found := false
	ast.Inspect(syntax, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); found || n == nil || isComment || n.End() <= start || n.Pos() >= c.Pos() {
			return false
		}
		found = n.Pos() >= start || n.End() <= c.Pos()
		return true
	})
	return found
}

// enclosingFunc names the function whose doc comment or body holds pos, as a
// finding does, or returns "".
func enclosingFunc(syntax *ast.File, pos token.Pos) string {
	for _, decl := range syntax.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || pos > fn.End() || pos < fn.Pos() && (fn.Doc == nil || pos < fn.Doc.Pos()) {
			continue
		}
		if fn.Recv == nil || len(fn.Recv.List) == 0 {
			return fn.Name.Name
		}
		return "(" + types.ExprString(fn.Recv.List[0].Type) + ")." + fn.Name.Name
	}
	return ""
}
