package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/check/explain"
	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// A release is the call that a fix adds.
type release struct {
	text      string
	variables []*types.Var // that it names
	operands  []ast.Expr   // as the function has them
	extra     ast.Expr     // an argument that the acquire does not account for, or nil
	isPlain   bool         // it is C's or a pack's, and so takes none of the program's locks
}

func (s *site) copyRelease(call *ast.CallExpr) {
	callee := s.Callee(call)
	isPacks := s.pair.Builtin && (callee.Op(rules.Release, s.pair) != nil || callee.Name == "" && s.verdict.Op != nil)
	s.release = release{s.Source(call), s.variablesOf(call), slices.Clone(call.Args), s.extraArgument(call), callee.C || isPacks}
	if recv := s.Receiver(call); recv != nil {
		s.release.operands = append(s.release.operands, recv)
	}
}

// chooseRelease takes the release as the function writes it, or else writes the one that the rules prefer.
func (s *site) chooseRelease() bool {
	var doubtful *ast.CallExpr
	for _, r := range s.releases {
		call, ok := r.node.(*ast.CallExpr)
		if !ok || !s.canCopy(call) {
			continue
		}
		if s.harmOfCall(call) == "" {
			s.copyRelease(call)
			return true
		}
		if doubtful == nil && s.isPreferred(s.Callee(call)) {
			doubtful = call
		}
	}
	if doubtful == nil && s.writeRelease() {
		return s.areNamesVisible(s.position())
	}
	for _, r := range s.releases {
		if call, ok := r.node.(*ast.CallExpr); ok && doubtful == nil && s.canCopy(call) && givesBack.in(s.nameOf(call)) {
			doubtful = call
		}
	}
	if doubtful != nil {
		s.copyRelease(doubtful)
		s.doubt(s.harmOfCall(doubtful))
	}
	return doubtful != nil
}

// canCopy reports whether a call that releases the handle can stand at the anchor, and releases no other.
func (s *site) canCopy(call *ast.CallExpr) bool {
	callee := s.Callee(call)
	if op := callee.Op(rules.Release, s.pair); !s.hasPlainOperands(call) || op != nil && op.OK != nil {
		return false
	}
	for _, v := range s.variablesOf(call) {
		if !s.IsVisible(v, s.position()) || v != s.variable && !s.Mentions(s.call, v) && !isContext(v.Type()) {
			return false
		}
	}
	// A helper of a larger holder would release its other parts too.
	operands := slices.Concat([]ast.Expr{call.Fun, s.Receiver(call)}, call.Args)
	return s.typ == nil || slices.ContainsFunc(operands, func(e ast.Expr) bool {
		if e = s.Bare(e); syntax.AddressOf(e) != nil {
			e = syntax.AddressOf(e)
		}
		return e != nil && (s.Source(e) == s.name+s.suffix || s.Source(e) == s.name)
	}) || s.isLock() && callee.Op(rules.Release, s.pair) != nil
}

func (s *site) hasPlainOperands(call *ast.CallExpr) bool {
	return s.IsPlain(call.Fun) && !slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return !s.IsPlain(e) })
}

// variablesOf returns those that n names, but for fields and other packages' variables.
func (s *site) variablesOf(n ast.Node) []*types.Var {
	var variables []*types.Var
	for id := range syntax.All[*ast.Ident](n) {
		if v := s.Var(id); v != nil && !v.IsField() && v.Pkg() == s.Types && !strings.HasPrefix(v.Name(), "_C") {
			variables = append(variables, v)
		}
	}
	return variables
}

// areNamesVisible reports whether the text of the release means at pos what it does at the acquire.
func (s *site) areNamesVisible(pos token.Pos) bool {
	return !slices.ContainsFunc(s.release.variables, func(v *types.Var) bool { return !s.IsVisible(v, pos) })
}

// releaseName returns that of the release which the finding asks for, or of a milder one if that sounds like a commit.
func (s *site) releaseName() string {
	name := explain.Release(s.verdict.Obligation)
	isMild := func(name string) bool {
		return givesBack.in(lastWord(name)) && !doesMore(lastWord(name))
	}
	if i := slices.IndexFunc(s.pair.Releases, isMild); i >= 0 && slices.Contains(s.pair.Releases, name) && !s.pair.Builtin && !isMild(name) {
		return s.pair.Releases[i]
	}
	return name
}

// isPreferred reports whether a callee is the release that the finding asks for.
func (s *site) isPreferred(callee syntax.Callee) bool {
	name := s.releaseName()
	return strings.HasSuffix(name, "."+callee.Name) || callee.Name == "" && (name == summary.Call || s.pair.ByCall)
}

// writeRelease writes a call that the function does not have.
func (s *site) writeRelease() bool {
	o := s.verdict.Obligation
	name := s.releaseName()
	handle := s.name + s.suffix
	callee := syntax.Callee{Name: name[strings.LastIndexByte(name, '.')+1:], Full: name}
	named := []ast.Expr{s.operand}
	switch {
	case name == summary.Call || o.Pair.ByCall && o.Release == "":
		s.release.text, callee = handle+"()", syntax.Callee{}
	case name == "":
		return false
	case strings.HasPrefix(name, "C."):
		if callee.C = true; !s.writeC(callee.Name, handle) {
			return false
		}
	case name[0] == '.' || name[0] == '(' && o.ReleasesReceiver:
		callee.Func = s.method(s.handleType(), callee.Name)
		ctx := s.contextFor(callee.Func)
		if ctx == nil && callee.Func != nil && callee.Func.Signature().Variadic() && s.isStandard() {
			return false // it reads the handle, as Row.Scan does, and only its author knows into what
		}
		s.release.text, named = fmt.Sprintf("%s.%s(%s)", handle, callee.Name, s.sourceOrNothing(ctx)), append(named, ctx)
	case name[0] == '(':
		owner := s.Receiver(s.call)
		if owner == nil || !s.IsPlain(owner) {
			return false
		}
		callee.Func = s.method(s.Info.TypeOf(owner), callee.Name)
		s.release.text, named = fmt.Sprintf("%s.%s(%s)", s.Source(owner), callee.Name, handle), append(named, owner)
	default:
		path := strings.TrimSuffix(name, "."+callee.Name)
		callee.Func = s.packageFunction(path, callee.Name)
		pkg := s.qualifier(types.NewPackage(path, lastWord(path)))
		s.release.text = fmt.Sprintf("%s(%s)", strings.TrimPrefix(pkg+"."+callee.Name, "."), handle)
	}
	for _, e := range named {
		if e != nil {
			s.release.variables, s.release.operands = append(s.release.variables, s.variablesOf(e)...), append(s.release.operands, e)
		}
	}
	isHandleItself := o.Holder == nil || o.Holder.Depth() == 0 || s.suffix != "" || o.On != nil
	s.release.isPlain = callee.C || s.pair.Builtin && (slices.Contains(s.pair.Releases, name) || o.Op != nil)
	s.doubt(s.harmOf(callee, o.Release == "" && isHandleItself && (callee.Name == "" || slices.Contains(s.pair.Releases, name))))
	s.doubt(doubtOfOtherBuilds(s, callee.Func))
	return true
}

func (s *site) sourceOrNothing(e ast.Expr) string {
	if e == nil {
		return ""
	}
	return s.Source(e)
}

func (s *site) method(t types.Type, name string) *types.Func {
	if t == nil {
		return nil
	}
	obj, _, _ := types.LookupFieldOrMethod(t, true, s.Types, name)
	if fn, ok := obj.(*types.Func); ok {
		return fn.Origin()
	}
	return nil
}

func (s *site) packageFunction(path, name string) *types.Func {
	for _, pkg := range append(s.Types.Imports(), s.Types) {
		if fn, ok := pkg.Scope().Lookup(name).(*types.Func); ok && pkg.Path() == path {
			return fn
		}
	}
	return nil
}

func isContext(t types.Type) bool { return types.TypeString(t, nil) == "context.Context" }

// contextFor returns the context that the acquire was given, if a method wants one.
func (s *site) contextFor(method *types.Func) ast.Expr {
	if method == nil || method.Signature().Params().Len() != 1 || !isContext(method.Signature().Params().At(0).Type()) {
		return nil
	}
	for _, arg := range s.call.Args {
		if isContext(s.Info.TypeOf(arg)) && (s.IsPlain(arg) || s.Source(arg) == "context.Background()") {
			return arg
		}
	}
	return nil
}

// writeC writes the call of a C function. cgo knows its type only if the package calls it already.
func (s *site) writeC(name, handle string) bool {
	if !s.IsCgo || s.typ == nil || s.suffix != "" {
		return false
	}
	pointer := types.Typ[types.UnsafePointer]
	param := s.typ
	if name == "free" {
		param = pointer
	}
	if stub, ok := s.Declared.Lookup(cgo.Stub(name)).(*types.Func); !ok {
		local := func(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), s.Types.Path()) }
		s.needs.Stubs = []string{fmt.Sprintf("func %s(%s) {}", cgo.Stub(name), types.TypeString(param, local))}
	} else if stub.Signature().Params().Len() == 1 {
		param = s.Types.Scope().Lookup(stub.Name()).(*types.Func).Signature().Params().At(0).Type()
	}
	if holder := s.verdict.Holder; holder != nil && holder.Depth() > 0 && s.verdict.On == nil {
		return false // the variable only leads to it
	}
	switch {
	case types.Identical(param, s.typ):
	case types.Identical(param, types.NewPointer(s.typ)):
		handle = "&" + handle
	case types.Identical(param, pointer):
		handle = s.qualifier(types.Unsafe) + ".Pointer(" + handle + ")"
	}
	// Each file sees only what its own preamble declares.
	if isNew := !strings.Contains(s.Text, "C."+name+"("); isNew && name == "free" {
		s.needs.Stdlib = true
	} else if isNew {
		s.doubt("the file does not call C." + name + " yet, so its preamble may not declare it")
	}
	s.release.text = "C." + name + "(" + handle + ")"
	return true
}
