package paths

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A place is an access path, or a result of a call. Only those whose value tells of the handle are known.
type place struct {
	root *types.Var
	text string
	typ  types.Type

	call   *ast.CallExpr
	result int
}

func (w *walker) placeOf(e ast.Expr) place {
	e = ast.Unparen(e)
	return place{root: w.Tree.Root(e), text: types.ExprString(e), typ: w.Tree.Info.TypeOf(e)}
}

// value returns what e can be, and whether that depends on the standing.
func (w *walker) value(f *Facts, e ast.Expr) (r summary.Range, derived bool) {
	return w.valueOf(f, e, 0)
}

func (w *walker) valueOf(f *Facts, e ast.Expr, result int) (summary.Range, bool) {
	e = ast.Unparen(e)
	if r, ok := constantOf(w.Tree.Info.Types[e]); ok {
		return r, false
	}
	switch e := e.(type) {
	case *ast.CallExpr:
		if w.Tree.IsConversion(e) && keepsZero(w.Tree.Info.TypeOf(e.Args[0]), w.Tree.Info.TypeOf(e)) {
			return w.value(f, e.Args[0])
		}
		if r, ok := f.known[place{call: e, result: result}]; ok {
			return r, true
		}
	case *ast.BinaryExpr:
		x, fromX := w.value(f, e.X)
		y, fromY := w.value(f, e.Y)
		return compare(x, e.Op, y), fromX || fromY
	case *ast.UnaryExpr:
		if x, derived := w.value(f, e.X); e.Op == token.NOT {
			return compare(x, token.EQL, summary.Exactly(0)), derived
		}
	case *ast.Ident, *ast.SelectorExpr, *ast.IndexExpr, *ast.StarExpr:
		at := w.placeOf(e)
		if r, ok := f.known[at]; ok && result == 0 {
			return r, true
		}
		if at.root != nil && at.root.Kind() == types.PackageVar && at.typ != nil && syntax.IsError(at.typ) {
			return summary.NonZero(), false // such as io.EOF
		}
	}
	return summary.Any(), false
}

func constantOf(tv types.TypeAndValue) (summary.Range, bool) {
	switch {
	case tv.IsNil():
		return summary.Exactly(0), true
	case tv.Value == nil:
	case tv.Value.Kind() == constant.Bool && constant.BoolVal(tv.Value):
		return summary.Exactly(1), true
	case tv.Value.Kind() == constant.Bool:
		return summary.Exactly(0), true
	case tv.Value.Kind() == constant.Int:
		n, exact := constant.Int64Val(tv.Value)
		return summary.Exactly(n), exact
	}
	return summary.Any(), false
}

// keepsZero reports whether a value is zero just if it is so as the other type. In an interface it never is.
func keepsZero(from, to types.Type) bool { return types.IsInterface(from) == types.IsInterface(to) }

// Negated maps each comparison to its opposite.
var Negated = map[token.Token]token.Token{
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LSS: token.GEQ, token.GEQ: token.LSS, token.GTR: token.LEQ, token.LEQ: token.GTR,
}

var mirrored = map[token.Token]token.Token{
	token.EQL: token.EQL, token.NEQ: token.NEQ, token.LSS: token.GTR, token.GTR: token.LSS, token.LEQ: token.GEQ, token.GEQ: token.LEQ,
}

// compare returns what "x op y" can be.
func compare(x summary.Range, op token.Token, y summary.Range) summary.Range {
	if y.Lo != y.Hi {
		x, op, y = y, mirrored[op], x
	}
	switch _, compares := Negated[op]; {
	case !compares || y.Lo != y.Hi:
	case x.Meet(summary.Satisfying(op, y.Lo)).IsEmpty():
		return summary.Exactly(0)
	case x.Meet(summary.Satisfying(Negated[op], y.Lo)).IsEmpty():
		return summary.Exactly(1)
	}
	return summary.Any()
}

// assign applies what n itself assigns, or lets other code assign.
func (w *walker) assign(s State, n ast.Node) State {
	changed := syntax.Assigned(n)
	if addressed := syntax.AddressOf(n); addressed != nil {
		changed = append(changed, addressed)
	}
	if len(changed) == 0 {
		return s
	}
	left, right := syntax.Assignment(n)
	if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok != token.ASSIGN && assign.Tok != token.DEFINE {
		left = nil
	}
	return s.each(func(f *Facts) bool {
		values := map[place]summary.Range{}
		for i := 0; i < len(left) && len(right) > 0; i++ {
			from, result := right[0], i
			if len(right) == len(left) {
				from, result = right[i], 0
			}
			at := w.placeOf(left[i])
			if r, derived := w.valueOf(f, from, result); derived && at.root != nil && keepsZero(w.Tree.ResultType(from, result), at.typ) {
				values[at] = r
			}
		}
		for _, e := range changed {
			whole := w.placeOf(e)
			maps.DeleteFunc(f.known, func(at place, _ summary.Range) bool {
				return whole.root != nil && at.root == whole.root && strings.Contains(at.text, whole.text)
			})
		}
		maps.Copy(f.known, values)
		return true
	})
}

// call ends the paths on which a call does not return, and passes a status through a function such as
//
//	func check(status C.int) error
func (w *walker) call(s State, call *ast.CallExpr) State {
	parent := w.Tree.Parent[call]
	if syntax.Is[*ast.DeferStmt](parent) || syntax.Is[*ast.GoStmt](parent) || w.Tree.IsConversion(call) {
		return s
	}
	callee := w.Tree.Callee(call)
	if rule := callee.Rule(); rule.Exits || rule.Goexits || rule.Panics == rules.PanicsAlways || callee.Builtin && callee.Name == "panic" {
		return State{}
	}
	var exits []summary.Exit
	if callee.Func != nil && len(callee.Ops) == 0 {
		if sum := w.Tree.Summary(callee.Func); sum != nil {
			exits = sum.Exits
		}
	}
	operands := call.Args
	if recv := w.Tree.Receiver(call); recv != nil {
		operands = slices.Concat([]ast.Expr{recv}, operands)
	}
	return s.each(func(f *Facts) bool {
		given, derived := w.guardOf(f, callee, operands)
		maps.DeleteFunc(f.known, func(at place, _ summary.Range) bool { return !callee.Builtin && w.isVolatile(at.root) })
		var returns []summary.Guard
		for _, exit := range exits {
			if exit.Way == summary.Returns && given.Overlaps(exit.Guard) {
				returns = append(returns, exit.Guard)
			}
		}
		if derived && len(returns) > 0 {
			r := returns[0].Of(summary.Result, 0)
			for _, guard := range returns[1:] {
				r = r.Join(guard.Of(summary.Result, 0))
			}
			f.known[place{call: call}] = r
		}
		return len(exits) == 0 || len(returns) > 0
	})
}

// guardOf returns what the standing says of the operands of a call.
func (w *walker) guardOf(f *Facts, callee syntax.Callee, operands []ast.Expr) (guard summary.Guard, derived bool) {
	if callee.Func == nil {
		return nil, false
	}
	sig := callee.Func.Signature()
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Concat([]*types.Var{sig.Recv()}, params)
	}
	if sig.Variadic() {
		params = params[:len(params)-1]
	}
	for i, operand := range operands[:min(len(operands), len(params))] {
		if r, known := w.value(f, operand); known && keepsZero(w.Tree.ResultType(operand, 0), params[i].Type()) {
			guard = append(guard, summary.Cond{Root: summary.Param, Index: i, Range: r})
		}
	}
	return guard, len(guard) > 0
}

// isVolatile reports whether a call can assign a variable: it is not the function's own, or a literal that is not deferred does.
func (w *walker) isVolatile(v *types.Var) bool {
	if v == nil {
		return false
	}
	if w.volatile == nil {
		w.volatile = map[*types.Var]bool{}
		for n := range ast.Preorder(w.Function) {
			for _, e := range syntax.Assigned(n) {
				if w.Tree.FunctionOf(n) != w.Function && w.Tree.DeferOf(n, w.Function) == nil {
					w.volatile[w.Tree.Root(e)] = true
				}
			}
		}
	}
	return w.volatile[v] || !syntax.DeclaredIn(v, w.Function)
}

// Condition returns Go that is true at pos just on the paths of s that hold the handle, and "" if all do.
func Condition(tree *syntax.Tree, s State, pos token.Pos) (text string, ok bool) {
	if s[Held] == nil || s[Before] != nil || s[Gone] != nil {
		return "", false
	}
	places := slices.SortedFunc(maps.Keys(s[Held].known), func(a, b place) int { return strings.Compare(a.text, b.text) })
	var tests []string
	for _, other := range []*Facts{s[Failed], s[Absent]} {
		if other == nil {
			continue
		}
		i := slices.IndexFunc(places, func(at place) bool {
			r, known := other.known[at]
			held := s[Held].known[at]
			return known && at.root != nil && tree.IsVisible(at.root, pos) && r.Meet(held).IsEmpty() && testFor(at, held) != ""
		})
		if i < 0 {
			return "", false
		}
		tests = append(tests, testFor(places[i], s[Held].known[places[i]]))
	}
	return strings.Join(slices.Compact(tests), " && "), true
}

// testFor returns Go that is true just if the value of a place is in r, or "".
func testFor(at place, r summary.Range) string {
	isBool, zero := syntax.IsBasic(at.typ, types.IsBoolean), "0"
	if syntax.IsNilable(at.typ) {
		zero = "nil"
	}
	switch {
	case isBool && r.IsZero():
		return "!" + at.text
	case isBool && !r.Has(0):
		return at.text
	case r.IsZero():
		return at.text + " == " + zero
	case r.Equal(summary.NonZero()):
		return at.text + " != " + zero
	case zero == "nil" || len(r.Not) > 0:
	case r.Lo == r.Hi:
		return fmt.Sprint(at.text, " == ", r.Lo)
	case r.Hi == math.MaxInt64:
		return fmt.Sprint(at.text, " >= ", r.Lo)
	}
	return ""
}
