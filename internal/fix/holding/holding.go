// Package holding finds all that may come to need a handle in one function, and
// every place at which the handle may be released, handed over or kept by other code.
//
// Package flow asks whether a handle is surely lost, and so takes what it cannot see to
// borrow. A fix must ask the opposite, whether anything may still use it. So this package
// takes what it cannot see to keep, and looks at all the text, whether or not a path runs it:
//
//	f, _ := os.Create(path)
//	w := bufio.NewWriter(f)  // w is a holder
//	pprof.StartCPUProfile(w) // a loan: this call may keep it
//	logs <- w                // a departure: it has a new owner
//
// It ignores the order of statements; package paths adds that. It follows calls into the
// functions of the same package, and knows others by the rules and by library.go.
package holding

import (
	"go/ast"
	"go/types"
	"maps"
	"slices"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// A Grade says how closely a value is tied to the handle.
type Grade uint8

// The grades.
const (
	None   Grade = iota
	Maybe        // it was made from the handle
	Surely       // it stops working with the release
	Itself
)

// A Handle says what to follow.
type Handle struct {
	Pair *rules.Pair
	Type types.Type // nil for a global state
	// Release is a name of a function or method that releases it, besides the pair's.
	Release string
	// Memory says that a string or slice which is made from it may point into it.
	Memory bool
	// Varies reports whether a function has other bodies in other builds.
	Varies func(types.Object) bool
}

// A Start says where a function comes by the handle.
type Start struct {
	Acquire *ast.CallExpr
	Operand ast.Expr // names the handle; nil if nothing does
	// Fresh, if not nil, is a variable that held something else before the acquire.
	Fresh *types.Var
	Vars  map[*types.Var]Grade
}

// A Loan gives the handle to something that may keep it without becoming its owner.
type Loan struct {
	Node ast.Node
	To   string // completes "it is given to"
	// Seen says that the handle is seen to be kept, whether or not the call succeeds.
	Seen bool
}

// A Map says where the handle goes in one function. Its nodes can be in function literals.
type Map struct {
	Releases   []*ast.CallExpr // may release it
	Departures []ast.Node      // let something that needs it outlive the function
	Loans      []Loan

	tree     *syntax.Tree
	function ast.Node
	handle   Handle
	start    Start
	vars     map[*types.Var]Grade
	numeric  bool // a number that stands for the handle is stored in a field or element
	returns  []Grade
	fates    map[input]*fate
}

// Find follows a handle through a function of tree.
func Find(tree *syntax.Tree, function ast.Node, handle Handle, start Start) *Map {
	m := &Map{tree: tree, function: function, handle: handle, start: start, fates: map[input]*fate{}}
	m.follow()
	return m
}

func (m *Map) follow() {
	m.vars = map[*types.Var]Grade{}
	maps.Copy(m.vars, m.start.Vars)
	for changed := true; changed; {
		changed = false
		for n := range ast.Preorder(syntax.Body(m.function)) {
			for _, flow := range m.flows(n) {
				changed = m.absorb(flow) || changed
			}
		}
	}
	for n := range ast.Preorder(syntax.Body(m.function)) {
		if call, ok := n.(*ast.CallExpr); ok && call != m.start.Acquire {
			m.noteCall(call)
		}
	}
	for n := range ast.Preorder(syntax.Body(m.function)) {
		m.noteOutflow(n)
	}
}

// Holders returns the variables that may need the handle.
func (m *Map) Holders() []*types.Var {
	return slices.Collect(maps.Keys(m.vars))
}

// IsUsedIn reports whether n names the handle or anything that may need it.
func (m *Map) IsUsedIn(n ast.Node) bool { return m.mentioned(n) > None }

// IsGivenTo reports whether an operand of a call may need the handle.
func (m *Map) IsGivenTo(call *ast.CallExpr) bool { return m.given(call) > None }

// CanRefer reports whether e has a type whose values can lead to a handle, or say whether one is in use.
func (m *Map) CanRefer(e ast.Expr) bool {
	t := m.tree.Info.TypeOf(e)
	return t != nil && (syntax.IsBasic(t, types.IsBoolean) || reachOf(t, map[types.Type]bool{}) > nothing)
}

func (m *Map) mentioned(n ast.Node) Grade {
	most := None
	for e := range syntax.All[ast.Expr](n) {
		if syntax.Is[*ast.Ident](e) || m.isHandle(e) {
			most = max(most, min(m.grade(e), Surely))
		}
	}
	return most
}

// noteOutflow notes a statement that lets the handle outlive the function.
func (m *Map) noteOutflow(n ast.Node) {
	switch n := n.(type) {
	case *ast.GoStmt:
		if m.IsUsedIn(n) {
			m.Departures = append(m.Departures, n)
		}
	case *ast.SendStmt:
		m.noteStore(n, m.grade(n.Value), "a channel")
	case *ast.ReturnStmt:
		if m.tree.FunctionOf(n) == m.function {
			m.noteReturn(n)
		}
	case *ast.AssignStmt:
		for _, flow := range m.flows(n) {
			switch root := m.tree.Root(flow.to); {
			case m.IsPrivate(flow.to):
			case root != nil && syntax.DeclaredIn(root, syntax.Body(m.function)), m.isHandle(flow.to):
				// It points to something that may be shared, or may not.
				m.noteStore(n, min(flow.grade, Maybe), types.ExprString(flow.to))
			default:
				m.noteStore(n, flow.grade, types.ExprString(flow.to))
			}
		}
	}
}

// noteStore takes a store for a change of owner, unless the function goes on to release the handle.
func (m *Map) noteStore(n ast.Node, grade Grade, to string) {
	releasedLater := slices.ContainsFunc(m.Releases, func(call *ast.CallExpr) bool {
		return call.Pos() > n.End() && syntax.Within(n, m.tree.Parent[m.tree.StatementOf(call)])
	})
	switch {
	case grade == None:
	case grade == Maybe || releasedLater:
		m.Loans = append(m.Loans, Loan{n, to, true})
	default:
		m.Departures = append(m.Departures, n)
	}
}

func (m *Map) noteReturn(ret *ast.ReturnStmt) {
	results := m.Results()
	if m.returns == nil {
		m.returns = make([]Grade, results.Len())
	}
	most := None
	for i := range results.Len() {
		grade := m.vars[results.At(i)]
		switch {
		case len(ret.Results) == results.Len() && !m.isSetLater(results.At(i)):
			grade = m.grade(ret.Results[i])
		case len(ret.Results) == results.Len():
			grade = max(grade, m.grade(ret.Results[i]))
		case len(ret.Results) == 1:
			grade = m.gradeOf(ret.Results[0], i)
		}
		m.returns[i], most = max(m.returns[i], grade), max(most, grade)
	}
	switch {
	case m.start.Acquire == nil: // the caller follows the results
	case most == Maybe:
		m.Loans = append(m.Loans, Loan{ret, "a result", true})
	case most > Maybe:
		m.Departures = append(m.Departures, ret)
	}
}

// isSetLater reports whether a function literal, such as a deferred one, puts a holder in a named result.
func (m *Map) isSetLater(result *types.Var) bool {
	if m.vars[result] == None {
		return false
	}
	for assign := range syntax.All[*ast.AssignStmt](syntax.Body(m.function)) {
		if m.tree.FunctionOf(assign) != m.function &&
			slices.ContainsFunc(m.flows(assign), func(f flow) bool { return m.tree.Root(f.to) == result }) {
			return true
		}
	}
	return false
}

// Results returns those of the function.
func (m *Map) Results() *types.Tuple {
	if decl, ok := m.function.(*ast.FuncDecl); ok {
		return m.tree.Info.Defs[decl.Name].(*types.Func).Signature().Results()
	}
	return m.tree.Info.TypeOf(m.function.(*ast.FuncLit)).(*types.Signature).Results()
}
