package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/rules"
)

// A release is a statement that does nothing but release a handle.
type release struct {
	fn         *function
	pair       string // the first, if the call releases several
	line       int
	start, end int    // offsets in the file
	standIn    string // takes its place

	// owned has the fields that it names, if its function does not acquire the pair. Deleting
	// "c.file.Close()" from a Close method shows where the field is filled, and not in the method.
	owned    []types.Object
	isRemote bool // its function does not call an acquire of the pair
}

func (r *release) String() string {
	statement := strings.Join(strings.Fields(r.fn.file.text[r.start:r.end]), " ")
	name := strings.Replace(r.fn.object.FullName(), r.fn.object.Pkg().Path()+".", "", 1)
	return report.Printable(fmt.Sprintf("%s:%d: %s: %s", r.fn.file.name, r.line, name, statement))
}

func (r *release) compare(s *release) int {
	return cmp.Or(cmp.Compare(r.fn.file.name, s.fn.file.name), cmp.Compare(r.start, s.start))
}

// A scanner finds the releases in one file.
type scanner struct {
	pkg     *packages.Package
	rules   *rules.Set
	onlyOwn bool // the pairs of the packs are left out
	file    *file
	written map[token.Pos]*ast.CallExpr // see [cgo.Calls]; nil without cgo
}

// scan reads one function, given as type-checked and as written.
func (s *scanner) scan(typed, original *ast.FuncDecl) (*function, []*release) {
	fn := &function{
		object: s.pkg.TypesInfo.Defs[typed.Name].(*types.Func), file: s.file, mentions: s.mentions(typed),
		first: s.position(original.Pos()).Line, last: s.position(original.End()).Line,
	}
	checked := map[*ast.CallExpr]*ast.CallExpr{} // by the call as written
	acquired := map[string]bool{}
	for n := range ast.Preorder(typed) {
		if call, ok := n.(*ast.CallExpr); ok {
			checked[cmp.Or(s.written[call.Lparen], call)] = call
			for _, op := range s.ops(call) {
				if op.Role == rules.Acquire {
					acquired[op.Pair.Name] = true
				}
			}
		}
	}
	var releases []*release
	for _, stmt := range statements(original) {
		call := checked[soleCall(stmt)]
		if call == nil {
			continue
		}
		pair := s.releasedBy(call)
		if pair == "" {
			continue
		}
		start, end := s.position(stmt.Pos()), s.position(stmt.End())
		r := &release{
			fn: fn, pair: pair, line: start.Line, start: start.Offset, end: end.Offset,
			standIn: standIn(stmt, s.pkg.Types, call.Pos()),
		}
		if r.isRemote = !acquired[pair]; r.isRemote {
			r.owned = fieldsNamed(stmt, fn.mentions)
		}
		releases = append(releases, r)
	}
	return fn, releases
}

func (s *scanner) position(pos token.Pos) token.Position { return s.pkg.Fset.PositionFor(pos, false) }

// mentions returns the functions and fields that decl names.
func (s *scanner) mentions(decl *ast.FuncDecl) (objects []types.Object) {
	for n := range ast.Preorder(decl) {
		id, _ := n.(*ast.Ident)
		switch o := s.pkg.TypesInfo.Uses[id].(type) {
		case *types.Func:
			objects = append(objects, o.Origin())
		case *types.Var:
			if o.IsField() {
				objects = append(objects, o.Origin())
			}
		}
	}
	return objects
}

// fieldsNamed goes by name, since a statement that cgo rewrites has no types as it is written.
func fieldsNamed(stmt ast.Stmt, among []types.Object) (fields []types.Object) {
	selected := map[string]bool{}
	for n := range ast.Preorder(stmt) {
		if sel, ok := n.(*ast.SelectorExpr); ok {
			selected[sel.Sel.Name] = true
		}
	}
	for _, o := range among {
		if _, isField := o.(*types.Var); isField && selected[o.Name()] {
			fields = append(fields, o)
		}
	}
	return fields
}

// statements leaves out those in the head of an if, for or switch, where no stand-in may be.
func statements(decl *ast.FuncDecl) (all []ast.Stmt) {
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.BlockStmt:
			all = append(all, n.List...)
		case *ast.CaseClause:
			all = append(all, n.Body...)
		case *ast.CommClause:
			all = append(all, n.Body...)
		case *ast.LabeledStmt:
			all = append(all, n.Stmt)
		}
	}
	return all
}

// soleCall returns the call of "call", "defer call" or "_ = call", or nil.
func soleCall(stmt ast.Stmt) (call *ast.CallExpr) {
	switch stmt := stmt.(type) {
	case *ast.DeferStmt:
		call = stmt.Call
	case *ast.ExprStmt:
		call, _ = ast.Unparen(stmt.X).(*ast.CallExpr)
	case *ast.AssignStmt:
		isKept := func(e ast.Expr) bool { return types.ExprString(e) != "_" }
		if len(stmt.Rhs) == 1 && !slices.ContainsFunc(stmt.Lhs, isKept) {
			call, _ = ast.Unparen(stmt.Rhs[0]).(*ast.CallExpr)
		}
	}
	return call
}

// releasedBy returns the pair whose owed release the call is, or "".
func (s *scanner) releasedBy(call *ast.CallExpr) string {
	switch types.TypeString(types.Unalias(s.pkg.TypesInfo.TypeOf(call.Fun)), nil) {
	case "context.CancelFunc", "context.CancelCauseFunc":
		if !s.onlyOwn {
			return "context.cancel"
		}
	}
	for _, op := range s.ops(call) {
		if op.Role == rules.Release && op.Pair.Owed != rules.Never && !(s.onlyOwn && op.Pair.Builtin) {
			return op.Pair.Name
		}
	}
	return ""
}

// ops returns what the rules say that a call does.
func (s *scanner) ops(call *ast.CallExpr) []rules.Op {
	fn, ok := typeutil.Callee(s.pkg.TypesInfo, call).(*types.Func)
	if !ok || fn.Pkg() == nil { // error's method has no package
		return nil
	}
	if name := cgo.Name(fn.Name()); name != "" {
		return s.rules.Lookup(rules.Callee{C: name, Sig: cgo.Signature(fn.Name(), fn.Signature())}).Ops
	}
	fn = fn.Origin()
	return s.rules.Lookup(rules.Callee{Func: fn, Sig: fn.Signature(), Outer: s.promotedThrough(call)}).Ops
}

// promotedThrough lets a rule for (*net.TCPConn).Close match, though an embedded type declares the method.
func (s *scanner) promotedThrough(call *ast.CallExpr) []types.Type {
	sel, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := s.pkg.TypesInfo.Selections[sel]
	if selection == nil {
		return nil
	}
	recv := selection.Recv()
	if types.IsInterface(recv) {
		return []types.Type{recv}
	}
	if len(selection.Index()) == 1 {
		return nil
	}
	if _, isPointer := recv.Underlying().(*types.Pointer); !isPointer {
		recv = types.NewPointer(recv)
	}
	return []types.Type{recv}
}
