package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/fix/doubt"
	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/rules"
)

// extraArgument returns one of a release that is neither the handle, nor a context, nor an operand of the acquire.
// It may say how the work went, as in pool.Put(conn, broken).
func extraArgument(s *site.Site, release *ast.CallExpr) ast.Expr {
	for _, arg := range release.Args {
		bare := s.Bare(arg)
		if address := syntax.AddressOf(bare); address != nil {
			bare = address
		}
		isSame := func(e ast.Expr) bool { return e != nil && s.Source(s.Bare(e)) == s.Source(s.Bare(arg)) }
		isHandle := s.Source(bare) == s.Name || s.Source(bare) == s.Name+s.Suffix
		if !isHandle && !site.IsContext(s.ResultType(arg, 0)) && !isSame(s.Receiver(s.Call)) && !slices.ContainsFunc(s.Call.Args, isSame) {
			return arg
		}
	}
	return nil
}

func copyRelease(s *site.Site, call *ast.CallExpr) {
	callee := s.Callee(call)
	isPacks := s.Pair.Builtin && (callee.Op(rules.Release, s.Pair) != nil || callee.Name == "" && s.Verdict.Op != nil)
	s.Release = site.Release{
		Text: s.Source(call), Variables: s.VariablesOf(call), Operands: slices.Clone(call.Args),
		Extra: extraArgument(s, call), IsPlain: callee.C || isPacks,
	}
	if recv := s.Receiver(call); recv != nil {
		s.Release.Operands = append(s.Release.Operands, recv)
	}
}

// chooseRelease takes the release as the function writes it, or else writes the one that the rules prefer.
func chooseRelease(s *site.Site) bool {
	var doubtful *ast.CallExpr
	for _, r := range s.Releases {
		call, ok := r.Node.(*ast.CallExpr)
		if !ok || !canCopy(s, call) {
			continue
		}
		if doubt.OfCall(s, call) == "" {
			copyRelease(s, call)
			return true
		}
		if doubtful == nil && doubt.IsPreferred(s, s.Callee(call)) {
			doubtful = call
		}
	}
	if doubtful == nil && writeRelease(s) {
		return s.AreNamesVisible(s.Position())
	}
	for _, r := range s.Releases {
		if call, ok := r.Node.(*ast.CallExpr); ok && doubtful == nil && canCopy(s, call) && doubt.GivesBack.In(doubt.NameOf(s, call)) {
			doubtful = call
		}
	}
	if doubtful != nil {
		copyRelease(s, doubtful)
		s.Doubt(doubt.OfCall(s, doubtful))
	}
	return doubtful != nil
}

// canCopy reports whether a call that releases the handle can stand at the anchor, and releases no other.
func canCopy(s *site.Site, call *ast.CallExpr) bool {
	callee := s.Callee(call)
	if op := callee.Op(rules.Release, s.Pair); !hasPlainOperands(s, call) || op != nil && op.OK != nil {
		return false
	}
	for _, v := range s.VariablesOf(call) {
		if !s.IsVisible(v, s.Position()) || v != s.Variable && !s.Mentions(s.Call, v) && !site.IsContext(v.Type()) {
			return false
		}
	}
	// A helper of a larger holder would release its other parts too.
	operands := slices.Concat([]ast.Expr{call.Fun, s.Receiver(call)}, call.Args)
	return s.Type == nil || slices.ContainsFunc(operands, func(e ast.Expr) bool {
		if e = s.Bare(e); syntax.AddressOf(e) != nil {
			e = syntax.AddressOf(e)
		}
		return e != nil && (s.Source(e) == s.Name+s.Suffix || s.Source(e) == s.Name)
	}) || s.IsLock() && callee.Op(rules.Release, s.Pair) != nil
}

func hasPlainOperands(s *site.Site, call *ast.CallExpr) bool {
	return s.IsPlain(call.Fun) && !slices.ContainsFunc(call.Args, func(e ast.Expr) bool { return !s.IsPlain(e) })
}

// writeRelease writes a call that the function does not have.
func writeRelease(s *site.Site) bool {
	o := s.Verdict.Obligation
	name := doubt.ReleaseName(s)
	handle := s.Name + s.Suffix
	callee := syntax.Callee{Name: name[strings.LastIndexByte(name, '.')+1:], Full: name}
	named := []ast.Expr{s.Operand}
	switch {
	case name == summary.CallText || o.Pair.ByCall && o.Release == "":
		s.Release.Text, callee = handle+"()", syntax.Callee{}
	case name == "":
		return false
	case strings.HasPrefix(name, "C."):
		if callee.C = true; !writeC(s, callee.Name, handle) {
			return false
		}
	case name[0] == '.' || name[0] == '(' && o.ReleasesReceiver:
		callee.Func = s.Method(s.HandleType(), callee.Name)
		ctx := contextFor(s, callee.Func)
		if ctx == nil && callee.Func != nil && callee.Func.Signature().Variadic() && s.IsStandard() {
			return false // it reads the handle, as Row.Scan does, and only its author knows into what
		}
		s.Release.Text, named = fmt.Sprintf("%s.%s(%s)", handle, callee.Name, sourceOrNothing(s, ctx)), append(named, ctx)
	case name[0] == '(':
		owner := s.Receiver(s.Call)
		if owner == nil || !s.IsPlain(owner) {
			return false
		}
		callee.Func = s.Method(s.Info.TypeOf(owner), callee.Name)
		s.Release.Text, named = fmt.Sprintf("%s.%s(%s)", s.Source(owner), callee.Name, handle), append(named, owner)
	default:
		path := strings.TrimSuffix(name, "."+callee.Name)
		callee.Func = packageFunction(s, path, callee.Name)
		pkg := s.Qualifier(types.NewPackage(path, site.LastWord(path)))
		s.Release.Text = fmt.Sprintf("%s(%s)", strings.TrimPrefix(pkg+"."+callee.Name, "."), handle)
	}
	for _, e := range named {
		if e != nil {
			s.Release.Variables, s.Release.Operands = append(s.Release.Variables, s.VariablesOf(e)...), append(s.Release.Operands, e)
		}
	}
	isHandleItself := o.Holder == nil || o.Holder.Depth() == 0 || s.Suffix != "" || o.On != nil
	s.Release.IsPlain = callee.C || s.Pair.Builtin && (slices.Contains(s.Pair.Releases, name) || o.Op != nil)
	s.Doubt(doubt.OfCallee(s, callee, o.Release == "" && isHandleItself && (callee.Name == "" || slices.Contains(s.Pair.Releases, name))))
	s.Doubt(doubt.OfOtherBuilds(s, callee.Func))
	return true
}

func sourceOrNothing(s *site.Site, e ast.Expr) string {
	if e == nil {
		return ""
	}
	return s.Source(e)
}

func packageFunction(s *site.Site, path, name string) *types.Func {
	for _, pkg := range append(s.Types.Imports(), s.Types) {
		if fn, ok := pkg.Scope().Lookup(name).(*types.Func); ok && pkg.Path() == path {
			return fn
		}
	}
	return nil
}

// contextFor returns the context that the acquire was given, if a method wants one.
func contextFor(s *site.Site, method *types.Func) ast.Expr {
	if method == nil || method.Signature().Params().Len() != 1 || !site.IsContext(method.Signature().Params().At(0).Type()) {
		return nil
	}
	for _, arg := range s.Call.Args {
		if site.IsContext(s.Info.TypeOf(arg)) && (s.IsPlain(arg) || s.Source(arg) == "context.Background()") {
			return arg
		}
	}
	return nil
}

// writeC writes the call of a C function. cgo knows its type only if the package calls it already.
func writeC(s *site.Site, name, handle string) bool {
	if !s.IsCgo || s.Type == nil || s.Suffix != "" {
		return false
	}
	pointer := types.Typ[types.UnsafePointer]
	param := s.Type
	if name == "free" {
		param = pointer
	}
	if stub, ok := s.Declared.Lookup(cgo.Stub(name)).(*types.Func); !ok {
		local := func(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), s.Types.Path()) }
		s.Needs.Stubs = []string{fmt.Sprintf("func %s(%s) {}", cgo.Stub(name), types.TypeString(param, local))}
	} else if stub.Signature().Params().Len() == 1 {
		param = s.Types.Scope().Lookup(stub.Name()).(*types.Func).Signature().Params().At(0).Type()
	}
	if holder := s.Verdict.Holder; holder != nil && holder.Depth() > 0 && s.Verdict.On == nil {
		return false // the variable only leads to it
	}
	switch {
	case types.Identical(param, s.Type):
	case types.Identical(param, types.NewPointer(s.Type)):
		handle = "&" + handle
	case types.Identical(param, pointer):
		handle = s.Qualifier(types.Unsafe) + ".Pointer(" + handle + ")"
	}
	// Each file sees only what its own preamble declares.
	if isNew := !strings.Contains(s.Text, "C."+name+"("); isNew && name == "free" {
		s.Needs.Stdlib = true
	} else if isNew {
		s.Doubt("the file does not call C." + name + " yet, so its preamble may not declare it")
	}
	s.Release.Text = "C." + name + "(" + handle + ")"
	return true
}
