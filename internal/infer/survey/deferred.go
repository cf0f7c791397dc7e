package survey

import (
	"go/ast"
	"go/types"
)

// deferred returns a candidate for each defer statement that seems to undo an
// earlier call in its block:
//
//	v, err := acquire()   defer v.release() or release(v)
//	v.enter()             defer v.leave()
//
// It compares values by their text, since the original of a cgo file has no types.
func (in *inference) deferred(file *ast.File, callees map[*ast.CallExpr]function) []Candidate {
	var found []Candidate
	for n := range ast.Preorder(file) {
		block, ok := n.(*ast.BlockStmt)
		if !ok {
			continue
		}
		assigned := map[string]function{}
		for i, stmt := range block.List {
			switch stmt := stmt.(type) {
			case *ast.AssignStmt:
				call, _ := stmt.Rhs[0].(*ast.CallExpr)
				assigned[types.ExprString(stmt.Lhs[0])] = callees[call]
			case *ast.DeferStmt:
				release, handle := callees[stmt.Call], operand(stmt.Call, callees)
				acquire, kind := assigned[handle], ""
				if entry := previousCall(block.List[:i]); callees[entry].isMethod() && release.isMethod() && operand(entry, callees) == handle &&
					callees[entry].Sig.Params().Len() == 0 && acquire.name == "" {
					acquire, kind = callees[entry], "lock"
				}
				if handle == "" || acquire.name == release.name || !in.unknown(acquire) || !in.unknown(release) {
					continue
				}
				if kind == "lock" || !yieldsData(acquire) {
					found = append(found, Candidate{Kind: kind, Acquire: acquire.name, Release: release.name, Deferred: true})
				}
			}
		}
	}
	return found
}

func (f function) isMethod() bool { return f.Sig != nil && f.Sig.Recv() != nil }

// operand returns the text of what call would release, its receiver or else its
// first argument without conversions, or "".
func operand(call *ast.CallExpr, callees map[*ast.CallExpr]function) string {
	fn, known := callees[call]
	if sel, ok := call.Fun.(*ast.SelectorExpr); ok && fn.isMethod() {
		if len(call.Args) > 0 {
			return ""
		}
		return types.ExprString(sel.X)
	}
	if !known || len(call.Args) == 0 {
		return ""
	}
	arg := call.Args[0]
	for {
		inner, ok := arg.(*ast.CallExpr)
		if _, isCall := callees[inner]; !ok || isCall || len(inner.Args) != 1 {
			return types.ExprString(arg)
		}
		arg = inner.Args[0]
	}
}

// previousCall returns the last of stmts if it is a call, or nil.
func previousCall(stmts []ast.Stmt) *ast.CallExpr {
	if len(stmts) == 0 {
		return nil
	}
	stmt, ok := stmts[len(stmts)-1].(*ast.ExprStmt)
	if !ok {
		return nil
	}
	call, _ := stmt.X.(*ast.CallExpr)
	return call
}
