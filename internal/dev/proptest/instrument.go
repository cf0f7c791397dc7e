package proptest

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strings"
)

// instrument returns a function's source with each statement telling the ledger
// its line. Only this copy is run, so the analyzer sees ordinary code.
func instrument(source string) (string, error) {
	const clause = "package p;"
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", clause+source, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	lines := strings.Split(source, "\n")
	offset := func(pos token.Pos) int { return fset.Position(pos).Offset - len(clause) }
	inserts := map[int]string{}
	for node := range ast.Preorder(file) {
		for _, stmt := range statements(node) {
			line := fset.Position(stmt.Pos()).Line
			at := fmt.Sprintf("ledger.At(%d)", line)
			if strings.HasSuffix(lines[line-1], vagueMark) {
				at = fmt.Sprintf("ledger.AtVague(%d)", line)
			}
			switch stmt.(type) {
			case *ast.CaseClause, *ast.BranchStmt:
			case *ast.DeferStmt:
				// Deferred just after the call, it runs just before it.
				inserts[offset(stmt.End())] += "; defer " + at
			default:
				inserts[offset(stmt.Pos())] += at + "; "
			}
		}
	}
	var b strings.Builder
	from := 0
	for _, to := range slices.Sorted(maps.Keys(inserts)) {
		b.WriteString(source[from:to] + inserts[to])
		from = to
	}
	return b.String() + source[from:], nil
}

func statements(node ast.Node) []ast.Stmt {
	switch node := node.(type) {
	case *ast.BlockStmt:
		return node.List
	case *ast.CaseClause:
		return node.Body
	}
	return nil
}
