package holding

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// A flow puts a value that is tied to the handle in a variable, or in something that one leads to.
type flow struct {
	to       ast.Expr   // nil if the variable is declared with no name of its own
	variable *types.Var // then, that one
	grade    Grade
}

// absorb reports whether a flow makes a new holder, or a closer one.
func (m *Map) absorb(f flow) bool {
	v, changed := f.variable, false
	if f.to != nil {
		v = m.tree.Root(f.to)
	}
	if f.to != nil && m.tree.Var(f.to) == nil {
		f.grade = min(f.grade, Surely)
		changed = !m.numeric && syntax.IsBasic(m.tree.Info.TypeOf(f.to), types.IsInteger)
		m.numeric = m.numeric || changed
	}
	if v == nil || f.grade <= m.vars[v] {
		return changed
	}
	m.vars[v] = f.grade
	return true
}

// flows returns those that n itself causes.
func (m *Map) flows(n ast.Node) []flow {
	var flows []flow
	left, right := syntax.Assignment(n)
	if choice, ok := m.tree.Parent[n].(*ast.TypeSwitchStmt); ok && choice.Assign == n {
		left = nil // each clause has a variable of its own
	}
	for i := range left {
		switch {
		case len(right) == len(left):
			flows = append(flows, flow{to: left[i], grade: m.grade(right[i])})
		case len(right) == 1:
			flows = append(flows, flow{to: left[i], grade: m.gradeOf(right[0], i)})
		}
		if index, ok := left[i].(*ast.IndexExpr); ok && isMap(m.tree.Info.TypeOf(index.X)) {
			flows = append(flows, flow{to: index, grade: m.grade(index.Index)})
		}
	}
	switch n := n.(type) {
	case *ast.RangeStmt:
		for _, e := range syntax.Assigned(n) {
			if !syntax.IsBlank(e) {
				flows = append(flows, flow{to: e, grade: m.part(m.grade(n.X), m.tree.Info.TypeOf(e))})
			}
		}
	case *ast.TypeSwitchStmt:
		if _, right := syntax.Assignment(n.Assign); len(right) == 1 {
			for _, clause := range n.Body.List {
				v, _ := m.tree.Info.Implicits[clause].(*types.Var)
				flows = append(flows, flow{variable: v, grade: m.grade(right[0])})
			}
		}
	case *ast.CallExpr:
		flows = m.callFlows(n)
	}
	return slices.DeleteFunc(flows, func(f flow) bool { return f.grade == None || f.to != nil && syntax.IsBlank(f.to) })
}

// callFlows returns what a call may put in the parameters of the literals that it runs, and in its other operands.
func (m *Map) callFlows(call *ast.CallExpr) []flow {
	given := m.given(call)
	if given == None || m.tree.IsConversion(call) || call == m.start.Acquire {
		return nil
	}
	var flows []flow
	if literal := m.literalOf(call.Fun); literal != nil {
		for i, arg := range call.Args {
			flows = append(flows, flow{variable: parameter(m.signature(literal), i), grade: m.grade(arg)})
		}
		return flows
	}
	for _, arg := range call.Args {
		// A literal that captures the handle does not, for that, receive it.
		if literal := m.literalOf(arg); literal != nil && m.givenBesides(call, arg) > None {
			for param := range m.signature(literal).Params().Variables() {
				flows = append(flows, flow{variable: param, grade: m.part(Maybe, param.Type())})
			}
		}
	}
	// As in w.Reset(f), where a deferred w.Flush comes to need f.
	if recv := m.tree.Receiver(call); recv != nil && m.grade(recv) == None && m.mayKeep(call) {
		if v := m.tree.Root(recv); v != nil && syntax.DeclaredIn(v, syntax.Body(m.function)) {
			flows = append(flows, flow{variable: v, grade: Maybe})
		}
	}
	// As in b.Bytes(&view) and C.strtol(p, &end, 10). A new object of C's that keeps the handle is a loan.
	for _, arg := range call.Args {
		filled := syntax.AddressOf(m.tree.Bare(arg))
		if filled == nil || m.givenBesides(call, arg) == None {
			continue
		}
		t := m.tree.Info.TypeOf(filled)
		isView := m.handle.Memory && !(m.tree.Callee(call).C && pointsToStruct(t)) || isRawBytes(t)
		if isView && !matches(decoders, m.tree.Callee(call).Full) {
			flows = append(flows, flow{to: filled, grade: m.part(Maybe, t)})
		}
	}
	return flows
}

func (m *Map) signature(literal *ast.FuncLit) *types.Signature {
	return m.tree.Info.TypeOf(literal).(*types.Signature)
}

// parameter returns the one that receives argument i.
func parameter(sig *types.Signature, i int) *types.Var {
	return sig.Params().At(min(i, sig.Params().Len()-1))
}

// literalOf returns the function literal that e is, or that is the only value of the local variable e.
func (m *Map) literalOf(e ast.Expr) *ast.FuncLit {
	if v := m.tree.Var(e); v != nil && syntax.DeclaredIn(v, syntax.Body(m.function)) {
		if _, isFunc := v.Type().Underlying().(*types.Signature); isFunc && len(m.valuesOf(v)) == 1 {
			e = m.valuesOf(v)[0]
		}
	}
	literal, _ := ast.Unparen(e).(*ast.FuncLit)
	return literal
}

// valuesOf returns what is assigned to a local variable, with nil for a value that has no expression of its own.
func (m *Map) valuesOf(v *types.Var) []ast.Expr {
	var values []ast.Expr
	for n := range ast.Preorder(syntax.Body(m.function)) {
		left, right := syntax.Assignment(n)
		i := slices.IndexFunc(syntax.Assigned(n), func(e ast.Expr) bool { return m.tree.Var(e) == v })
		switch {
		case i < 0, syntax.Is[*ast.ValueSpec](n) && len(right) == 0:
		case len(left) > 0 && len(left) == len(right):
			values = append(values, right[i])
		default:
			values = append(values, nil)
		}
	}
	return values
}

// IsPrivate reports whether only the function's own variables lead to what is assigned to e.
func (m *Map) IsPrivate(e ast.Expr) bool {
	var outer ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v := m.tree.Var(e)
		return v == nil || syntax.DeclaredIn(v, m.function)
	case *ast.SelectorExpr:
		selection := m.tree.Info.Selections[e]
		if selection == nil || selection.Indirect() && len(selection.Index()) > 1 {
			return false
		}
		outer = e.X
	case *ast.IndexExpr:
		outer = e.X
	case *ast.StarExpr:
		outer = e.X
	default:
		return false
	}
	if !syntax.IsNilable(m.tree.Info.TypeOf(outer)) {
		return m.IsPrivate(outer)
	}
	v := m.tree.Var(outer)
	if v == nil || !syntax.DeclaredIn(v, syntax.Body(m.function)) {
		return false
	}
	values := m.valuesOf(v)
	return len(values) > 0 && !slices.ContainsFunc(values, func(e ast.Expr) bool { return !m.isNew(e) })
}

// isNew reports whether e makes an object that nothing else refers to.
func (m *Map) isNew(e ast.Expr) bool {
	if call, ok := e.(*ast.CallExpr); ok {
		callee := m.tree.Callee(call)
		return callee.Builtin && (callee.Name == "new" || callee.Name == "make")
	}
	return syntax.Is[*ast.CompositeLit](e) || syntax.Is[*ast.CompositeLit](syntax.AddressOf(e))
}

func (m *Map) isHandle(e ast.Expr) bool {
	if m.start.Operand == nil {
		return e == m.start.Acquire && m.handle.Type != nil && len(m.tree.Assignees(m.tree.Converted(e))) == 0
	}
	return !syntax.Is[*ast.Ident](m.start.Operand) && m.tree.Same(e, m.start.Operand)
}

// grade returns how closely the value of e is tied to the handle.
func (m *Map) grade(e ast.Expr) Grade { return m.gradeOf(e, 0) }

// gradeOf is grade for the ith of several values.
func (m *Map) gradeOf(e ast.Expr, i int) Grade {
	e = ast.Unparen(e)
	switch {
	case e == nil, i > 0 && !syntax.Is[*ast.CallExpr](e), m.tree.Info.Types[e].Value != nil:
		return None
	case m.isHandle(e):
		return Itself
	}
	switch e := e.(type) {
	case *ast.Ident:
		if m.isEarlierValue(e) {
			return None
		}
		return m.vars[m.tree.Var(e)]
	case *ast.FuncLit:
		return m.mentioned(e)
	case *ast.CompositeLit:
		return min(m.most(e.Elts), Surely)
	case *ast.KeyValueExpr:
		return max(m.grade(e.Key), m.element(e.Value))
	case *ast.UnaryExpr:
		return m.gradeOfUnary(e)
	case *ast.BinaryExpr:
		// Arithmetic on an address gives one inside the same block.
		if syntax.IsBasic(m.tree.Info.TypeOf(e), types.IsInteger) {
			return min(max(m.grade(e.X), m.grade(e.Y)), Surely)
		}
	case *ast.SliceExpr:
		return min(max(m.grade(e.X), m.addressed(e.X)), Surely)
	case *ast.TypeAssertExpr:
		return m.grade(e.X)
	case *ast.SelectorExpr:
		if selection := m.tree.Info.Selections[e]; selection != nil && selection.Kind() == types.MethodVal {
			return min(m.grade(e.X), Surely)
		}
		return m.part(m.grade(e.X), m.tree.ResultType(e, 0))
	case *ast.IndexExpr:
		return m.part(m.grade(e.X), m.tree.ResultType(e, 0))
	case *ast.StarExpr:
		return m.part(m.grade(e.X), m.tree.ResultType(e, 0))
	case *ast.CallExpr:
		return m.gradeOfResult(e, i)
	}
	return None
}

func (m *Map) gradeOfUnary(e *ast.UnaryExpr) Grade {
	switch e.Op {
	case token.AND:
		return max(m.grade(e.X), m.addressed(e.X))
	case token.ARROW:
		return m.part(m.grade(e.X), m.tree.ResultType(e, 0))
	case token.NOT:
		return None
	}
	return m.grade(e.X)
}

// addressed returns the grade of a pointer to e, as far as it comes from what e is part of.
func (m *Map) addressed(e ast.Expr) Grade {
	var outer ast.Expr
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		outer = e.X
	case *ast.IndexExpr:
		outer = e.X
	case *ast.StarExpr:
		outer = e.X
	}
	if outer == nil || m.handle.Pair.Kind == rules.Lock {
		return None
	}
	return min(max(m.grade(outer), m.addressed(outer)), Surely)
}

// isEarlierValue reports whether id reads the handle's variable before the acquire has set it.
func (m *Map) isEarlierValue(id *ast.Ident) bool {
	v := m.start.Fresh
	if v == nil || m.tree.Var(id) != v || id.Pos() >= m.start.Acquire.Rparen {
		return false
	}
	seesLaterValue := m.tree.FunctionOf(id) != m.function || syntax.AddressOf(m.tree.Parent[id]) != nil
	for loop := m.tree.LoopAround(id); loop != nil; loop = m.tree.LoopAround(loop) {
		seesLaterValue = seesLaterValue || syntax.Within(m.start.Acquire, loop) && !syntax.DeclaredIn(v, loop)
	}
	return !seesLaterValue
}

func (m *Map) most(list []ast.Expr) Grade {
	most := None
	for _, e := range list {
		most = max(most, m.element(e))
	}
	return most
}

// element is grade for a value that is stored in a field or element.
func (m *Map) element(e ast.Expr) Grade {
	grade := m.grade(e)
	if t := m.tree.Info.TypeOf(e); grade > None && t != nil && syntax.IsBasic(t, types.IsInteger) {
		m.numeric = true
	}
	return grade
}

// part returns the grade of a value of type t that is read out of one with the grade whole.
func (m *Map) part(whole Grade, t types.Type) Grade {
	switch {
	case whole == None, m.handle.Pair.Kind == rules.Lock:
		return None
	case syntax.IsBasic(t, types.IsInteger) && m.numeric:
		return Maybe
	case whole == Surely && m.handle.Type != nil && types.Identical(t, m.handle.Type) && syntax.IsNilable(t):
		return Itself
	}
	return m.madeFrom(whole, t)
}

// madeFrom returns the grade of a value of type t that something with the grade source went into.
func (m *Map) madeFrom(source Grade, t types.Type) Grade {
	switch reach := reachOf(t, map[types.Type]bool{}); {
	case reach == nothing, reach == data && !m.handle.Memory:
		return None
	case isActive(t):
		return min(source, Surely)
	}
	return min(source, Maybe)
}

func isMap(t types.Type) bool {
	_, ok := t.Underlying().(*types.Map)
	return ok
}
