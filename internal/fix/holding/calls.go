package holding

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
	"unicode"

	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// given returns the highest grade among the operands of a call.
func (m *Map) given(call *ast.CallExpr) Grade { return m.givenBesides(call, nil) }

func (m *Map) givenBesides(call *ast.CallExpr, other ast.Expr) Grade {
	most := m.grade(m.tree.Receiver(call))
	if m.tree.Receiver(call) == nil && !m.tree.IsConversion(call) {
		most = m.grade(call.Fun)
	}
	for _, arg := range call.Args {
		if arg != other {
			most = max(most, m.argument(arg))
		}
	}
	return most
}

// argument is grade for an argument, which can be a call that gives several.
func (m *Map) argument(arg ast.Expr) Grade {
	most := m.grade(arg)
	if tuple, ok := m.tree.Info.TypeOf(arg).(*types.Tuple); ok {
		for i := 1; i < tuple.Len(); i++ {
			most = max(most, m.gradeOf(arg, i))
		}
	}
	return most
}

// gradeOfResult returns the grade of the ith result of a call.
func (m *Map) gradeOfResult(call *ast.CallExpr, i int) Grade {
	given := m.given(call)
	if tuple, ok := m.tree.Info.TypeOf(call).(*types.Tuple); given == None || call == m.start.Acquire || ok && tuple.Len() == 0 {
		return None
	}
	t, callee := m.tree.ResultType(call, i), m.tree.Callee(call)
	switch {
	case m.tree.IsConversion(call):
		// A string and a slice are copied into each other.
		if syntax.IsBasic(t, types.IsString) != syntax.IsBasic(m.tree.Info.TypeOf(call.Args[0]), types.IsString) && !types.IsInterface(t) {
			return None
		}
		return given
	case callee.Builtin:
		return m.gradeOfBuiltin(call, callee.Name)
	case m.handle.Pair.Kind == rules.Lock, matches(copiers, callee.Full), m.isRelease(call, callee):
		return None
	case m.bodyOf(callee) != nil:
		return m.fateOf(call, callee).result(i)
	case syntax.IsError(t):
		return m.gradeOfWrapped(call)
	}
	return m.madeFrom(given, t)
}

// gradeOfWrapped returns the highest grade among what a call may put in its error as it is.
func (m *Map) gradeOfWrapped(call *ast.CallExpr) Grade {
	most := None
	for _, arg := range call.Args {
		if syntax.ImplementsError(m.tree.ResultType(arg, 0)) {
			most = max(most, min(m.grade(arg), Surely))
		}
		// errors.New and os.Open keep the string that they are given, which unsafe.String has not copied.
		isView := m.grade(arg) == Surely && syntax.IsBasic(m.tree.ResultType(arg, 0), types.IsString)
		if isView && m.tree.Callee(call).Full != "fmt.Errorf" {
			most = max(most, Maybe)
		}
	}
	return most
}

func (m *Map) gradeOfBuiltin(call *ast.CallExpr, name string) Grade {
	switch name {
	case "len", "cap", "copy", "make":
		return None
	case "append":
		// The elements of a spread slice are copied.
		if slice, ok := m.tree.Info.TypeOf(call).Underlying().(*types.Slice); ok && call.Ellipsis.IsValid() {
			return max(m.grade(call.Args[0]), min(m.part(m.grade(call.Args[1]), slice.Elem()), Surely))
		}
	case "Slice", "String":
		return min(m.grade(call.Args[0]), Surely)
	}
	return min(m.most(call.Args), Surely)
}

func (m *Map) noteCall(call *ast.CallExpr) {
	callee := m.tree.Callee(call)
	switch {
	case m.isRelease(call, callee):
		m.Releases = append(m.Releases, call)
	case m.given(call) == None, m.tree.IsConversion(call):
	case m.bodyOf(callee) != nil:
		fate := m.fateOf(call, callee)
		if fate.releases {
			m.Releases = append(m.Releases, call)
		}
		if fate.keeps && !m.isOwnMethod(call, callee) {
			m.Loans = append(m.Loans, Loan{call, callee.Name, fate.seen})
		}
	case m.handle.Memory && matches(senders, callee.Full), m.copiesAddress(call, callee):
		m.Loans = append(m.Loans, Loan{call, nameOf(call, callee), true})
	case m.mayKeep(call):
		m.Loans = append(m.Loans, Loan{call, nameOf(call, callee), len(callee.Rule().Takes) > 0 || m.storesReceiver(callee)})
	}
}

// copiesAddress reports whether a C function that only reads and writes is given memory that holds a pointer.
func (m *Map) copiesAddress(call *ast.CallExpr, callee syntax.Callee) bool {
	return callee.C && isConfined(m.tree.Package, callee) && slices.ContainsFunc(call.Args, func(arg ast.Expr) bool {
		arg = m.tree.Bare(arg)
		pointer, ok := m.tree.ResultType(arg, 0).Underlying().(*types.Pointer)
		if !ok || reachOf(pointer.Elem(), map[types.Type]bool{}) == nothing {
			return false
		}
		if held := syntax.AddressOf(arg); held != nil {
			return m.grade(held) > None
		}
		return m.grade(arg) == Surely // as in opts := &C.opts{name: p}
	})
}

func nameOf(call *ast.CallExpr, callee syntax.Callee) string {
	switch {
	case callee.C:
		return callee.Full
	case callee.Name != "":
		return callee.Name
	}
	return types.ExprString(call.Fun)
}

// isRelease reports whether a call names a release, and has the handle itself as an operand.
func (m *Map) isRelease(call *ast.CallExpr, callee syntax.Callee) bool {
	pair := m.handle.Pair
	if callee.Name == "" {
		return (pair.ByCall || m.handle.Release == summary.CallText) && !m.tree.IsConversion(call) && m.grade(call.Fun) == Itself
	}
	if m.handle.Type == nil {
		return callee.Op(rules.Release, pair) != nil
	}
	isOffered := strings.HasSuffix(m.handle.Release, "."+callee.Name)
	if m.grade(m.tree.Receiver(call)) == Itself && m.tree.Rules.ReleasedByMethod(pair, callee.Name) {
		return true
	}
	return (isOffered || callee.Op(rules.Release, pair) != nil) && m.given(call) == Itself
}

// mayKeep reports whether a call whose body is out of sight may go on using what it is given.
func (m *Map) mayKeep(call *ast.CallExpr) bool {
	callee := m.tree.Callee(call)
	inArgument := slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return m.argument(arg) > None })
	switch {
	case callee.Builtin && callee.Name == "copy":
		slice, ok := m.tree.Info.TypeOf(call.Args[1]).Underlying().(*types.Slice)
		return ok && m.part(m.grade(call.Args[1]), slice.Elem()) > None
	case callee.Builtin:
		return callee.Name == "panic"
	case m.literalOf(call.Fun) != nil: // its body is part of the function
		return false
	case callee.Name == "":
		return inArgument
	case !callee.C && slices.ContainsFunc(call.Args, m.isNumber) && isConfined(m.tree.Package, callee):
		return true // a descriptor or an address works as well in text or in a buffer
	case isConfined(m.tree.Package, callee):
		return false
	case m.isBorrowedByRule(call, callee.Rule()) && callee.Op(rules.Acquire, nil) == nil: // what it starts may go on
		return false
	}
	return !m.isOwnMethod(call, callee) && !m.isOwnCFunction(call, callee)
}

func (m *Map) isNumber(arg ast.Expr) bool {
	return m.grade(arg) > None && syntax.IsBasic(m.tree.ResultType(arg, 0), types.IsInteger)
}

// isOwnCFunction is isOwnMethod for C, where sqlite3_step(stmt) is a method of what sqlite3_finalize releases.
func (m *Map) isOwnCFunction(call *ast.CallExpr, callee syntax.Callee) bool {
	if !callee.C || len(callee.Rule().Takes) > 0 || m.grade(call.Args[0]) != Itself || m.most(call.Args[1:]) > None {
		return false
	}
	// With another object among the operands, it may link the two.
	isObject := func(arg ast.Expr) bool {
		return pointsToStruct(m.tree.ResultType(arg, 0)) && syntax.AddressOf(arg) == nil
	}
	return types.Identical(m.tree.Info.TypeOf(call.Args[0]), m.handle.Type) && pointsToStruct(m.handle.Type) &&
		!slices.ContainsFunc(call.Args[1:], isObject) && libraryOf(callee.Full) == libraryOf(m.handle.Release)
}

func pointsToStruct(t types.Type) bool {
	pointer, ok := t.Underlying().(*types.Pointer)
	if ok {
		_, ok = pointer.Elem().Underlying().(*types.Struct)
	}
	return ok
}

// libraryOf returns the first word of a C name.
func libraryOf(name string) string {
	const start = len("C.x")
	if i := strings.IndexFunc(name[min(start, len(name)):], func(r rune) bool { return r == '_' || unicode.IsUpper(r) }); i >= 0 {
		return name[:start+i]
	}
	return name
}

func (m *Map) isBorrowedByRule(call *ast.CallExpr, rule rules.Func) bool {
	borrows := func(root rules.Root, index int) bool {
		return slices.ContainsFunc(rule.Borrows, func(s rules.Selector) bool { return s.Root == root && (root == rules.Recv || s.Index == index) })
	}
	for i, arg := range call.Args {
		if m.argument(arg) > None && !borrows(rules.Arg, i) {
			return rule.BorrowsAll
		}
	}
	return rule.BorrowsAll || m.grade(m.tree.Receiver(call)) == None || borrows(rules.Recv, 0)
}

// isOwnMethod reports whether a call only asks the handle, or something that its own library made
// of it, to do its work. Whatever that starts, it is the release's job to end.
func (m *Map) isOwnMethod(call *ast.CallExpr, callee syntax.Callee) bool {
	recv := m.grade(m.tree.Receiver(call))
	if recv == None || m.storesReceiver(callee) || slices.ContainsFunc(call.Args, m.isCallback) {
		return false
	}
	return recv == Itself || callee.Func.Pkg() != m.tree.Types && callee.Func.Pkg() == packageOf(m.handle.Type)
}

// isCallback reports whether an argument is code that needs the handle.
func (m *Map) isCallback(arg ast.Expr) bool {
	_, isFunc := m.tree.ResultType(arg, 0).Underlying().(*types.Signature)
	return isFunc && m.grade(arg) > None
}

// storesReceiver reports whether a method's summary shows that it puts its receiver somewhere.
func (m *Map) storesReceiver(callee syntax.Callee) bool {
	if callee.Func == nil || callee.Func.Signature().Recv() == nil || isStandard(m.tree.Package, callee) {
		return false
	}
	isElsewhere := func(holder summary.Place) bool {
		return holder.Root == summary.Global || holder.Root == summary.Param && holder.Index > 0
	}
	sum := m.tree.Summary(callee.Func)
	return sum != nil && slices.ContainsFunc(sum.Subjects, func(s summary.Subject) bool {
		isReceiver := s.Place.Root == summary.Param && s.Place.Index == 0 && len(s.Place.Path) == 0
		return isReceiver && slices.ContainsFunc(s.Cases, func(c summary.Case) bool {
			return c.Escapes || slices.ContainsFunc(c.Holders, isElsewhere)
		})
	})
}

func packageOf(t types.Type) *types.Package {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	if named, ok := types.Unalias(t).(*types.Named); ok {
		return named.Obj().Pkg()
	}
	return nil
}

// bodyOf returns the declaration by which a callee is to be judged, or nil.
func (m *Map) bodyOf(callee syntax.Callee) *ast.FuncDecl {
	rule := callee.Rule()
	hasRule := len(callee.Ops)+len(rule.Takes)+len(rule.Borrows) > 0 || rule.BorrowsAll
	if callee.Func == nil || hasRule {
		return nil
	}
	if decl := m.tree.Declaration(callee.Func); decl != nil && !m.handle.Varies(callee.Func) {
		return decl
	}
	return nil
}

// An input is a parameter of a function of the package, and the grade of what it is given.
type input struct {
	param *types.Var
	grade Grade
}

// A fate is what a function does with its inputs.
type fate struct {
	releases, keeps bool
	seen            bool // as of a [Loan]
	results         []Grade
}

func (f *fate) result(i int) Grade {
	if i < len(f.results) {
		return f.results[i]
	}
	return None
}

// fateOf returns what a function of the package does with all that a call gives it.
func (m *Map) fateOf(call *ast.CallExpr, callee syntax.Callee) *fate {
	sig, args := callee.Func.Signature(), call.Args
	recv := m.tree.Receiver(call)
	if recv == nil && sig.Recv() != nil { // T.Method(recv, args)
		recv, args = args[0], args[1:]
	}
	inputs := []input{{sig.Recv(), m.grade(recv)}}
	for i, arg := range args {
		last := i
		if tuple, ok := m.tree.Info.TypeOf(arg).(*types.Tuple); ok {
			last = tuple.Len() - 1
		}
		for j := i; j <= last && sig.Params().Len() > 0; j++ {
			in := input{parameter(sig, j), m.gradeOf(arg, j-i)}
			if sig.Variadic() && j >= sig.Params().Len()-1 {
				in.grade = min(in.grade, Surely)
			}
			inputs = append(inputs, in)
		}
	}
	all := &fate{results: make([]Grade, sig.Results().Len())}
	for _, in := range inputs {
		if in.grade == None {
			continue
		}
		one := m.fateOfInput(m.bodyOf(callee), in)
		all.releases, all.keeps, all.seen = all.releases || one.releases, all.keeps || one.keeps, all.seen || one.seen
		for i := range all.results {
			all.results[i] = max(all.results[i], one.result(i))
		}
	}
	return all
}

func (m *Map) fateOfInput(decl *ast.FuncDecl, in input) *fate {
	if known := m.fates[in]; known != nil {
		return known
	}
	f := &fate{keeps: true} // what a recursive call is told
	m.fates[in] = f
	inner := &Map{
		tree: syntax.NewTree(m.tree.Package, decl), function: decl, handle: m.handle, fates: m.fates, numeric: m.numeric,
		start: Start{Vars: map[*types.Var]Grade{in.param: in.grade}},
	}
	inner.follow()
	f.releases, f.results = len(inner.Releases) > 0, inner.returns
	f.keeps = len(inner.Departures)+len(inner.Loans) > 0
	f.seen = len(inner.Departures) > 0 || slices.ContainsFunc(inner.Loans, func(l Loan) bool { return l.Seen })
	return f
}
