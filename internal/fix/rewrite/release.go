package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/cgo"
	"github.com/pairlint/pairlint/internal/explain"
	"github.com/pairlint/pairlint/internal/summary"
)

// chooseRelease takes the release as the function writes it, or else writes the one that the rules prefer.
func (s *site) chooseRelease() bool {
	for _, r := range s.releases {
		call, ok := r.node.(*ast.CallExpr)
		if ok && s.isPureRelease(call) && s.meansTheSameAtAnchor(call) && (s.isPreferred(call) || !s.mayNotReturn(r.instr, map[*ssa.Function]bool{})) {
			s.release = s.source(call)
			return true
		}
	}
	o := s.verdict.Obligation
	name := explain.Release(o)
	handle := s.name + s.suffix
	short := name[strings.LastIndexByte(name, '.')+1:]
	switch {
	case name == summary.Call || o.Pair.ByCall && o.Release == "":
		s.release = handle + "()"
	case name == "":
		return false
	case strings.HasPrefix(name, "C."):
		return s.writeC(short, handle)
	case name[0] == '.' || name[0] == '(' && o.ReleasesReceiver:
		s.release = fmt.Sprintf("%s.%s(%s)", handle, short, s.contextFor(short))
	case name[0] == '(':
		owner := receiver(s.call)
		if owner == nil || !s.isPlain(owner) {
			return false
		}
		s.release = fmt.Sprintf("%s.%s(%s)", s.source(owner), short, handle)
	default:
		path := strings.TrimSuffix(name, "."+short)
		pkg := s.qualifier(types.NewPackage(path, lastWord(path)))
		s.release = fmt.Sprintf("%s(%s)", strings.TrimPrefix(pkg+"."+short, "."), handle)
	}
	return true
}

// isPreferred reports whether a call is of the release that the finding asks for.
func (s *site) isPreferred(call *ast.CallExpr) bool {
	name, _ := s.calleeName(call)
	return strings.HasSuffix(explain.Release(s.verdict.Obligation), "."+name)
}

var cleansUp = regexp.MustCompile(`(?i)close|free|release|unlock|destroy|leave|drop|stop|cancel|delete|unref|clean`)

// isPureRelease reports whether a call does nothing but release. Commit ends a
// transaction too, but is not to run where Rollback would.
func (s *site) isPureRelease(call *ast.CallExpr) bool {
	operands := slices.Clone(call.Args)
	if !s.isPlain(call.Fun) || slices.ContainsFunc(operands, func(e ast.Expr) bool { return !s.isPlain(e) }) {
		return false
	}
	name, isC := s.calleeName(call)
	switch {
	case name == "":
		return s.source(call.Fun) == s.name+s.suffix
	case s.isPreferred(call):
		return true
	case isC:
		return !strings.HasPrefix(name, "realloc")
	}
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok && s.Info.Selections[sel] != nil {
		operands = append(operands, sel.X)
	}
	// A helper of a larger holder would release its other parts too.
	return cleansUp.MatchString(name) && len(operands) == 1 && s.source(s.bare(operands[0])) == s.name
}

// meansTheSameAtAnchor reports whether the variables of a call are those that are in scope at the anchor, with the values they have there.
func (s *site) meansTheSameAtAnchor(call *ast.CallExpr) bool {
	at := s.scope.Pos() + 1
	if s.previous != nil {
		at = s.previous.End()
	}
	if len(s.rest) > 0 {
		at = s.rest[0].Pos()
	}
	for id := range all[*ast.Ident](call) {
		v, ok := s.Info.Uses[id].(*types.Var)
		if !ok || v.IsField() || !declaredIn(v, s.Decl) {
			continue
		}
		_, visible := s.Pkg.Scope().Innermost(at).LookupParent(id.Name, at)
		if visible != v || v != s.variable && !s.mentions(s.call, v) && !isContext(v.Type()) {
			return false
		}
	}
	return true
}

func isContext(t types.Type) bool { return types.TypeString(t, nil) == "context.Context" }

// contextFor returns the context that the acquire was given, if the handle's method wants one.
func (s *site) contextFor(method string) string {
	if s.typ == nil {
		return ""
	}
	obj, _, _ := types.LookupFieldOrMethod(s.typ, true, s.Pkg, method)
	if fn, ok := obj.(*types.Func); ok && fn.Signature().Params().Len() == 1 {
		for _, arg := range s.call.Args {
			if isContext(s.Info.TypeOf(arg)) && (s.isPlain(arg) || s.source(arg) == "context.Background()") {
				return s.source(arg)
			}
		}
	}
	return ""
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
		local := func(pkg *types.Package) string { return strings.TrimPrefix(pkg.Path(), s.Pkg.Path()) }
		s.needs.Stubs = []string{fmt.Sprintf("func %s(%s) {}", cgo.Stub(name), types.TypeString(param, local))}
	} else if stub.Signature().Params().Len() == 1 {
		param = s.Pkg.Scope().Lookup(stub.Name()).(*types.Func).Signature().Params().At(0).Type()
	}
	switch {
	case types.Identical(param, s.typ):
	case types.Identical(param, types.NewPointer(s.typ)):
		handle = "&" + handle
	case types.Identical(param, pointer):
		handle = s.qualifier(types.Unsafe) + ".Pointer(" + handle + ")"
	}
	// Each file sees only what its own preamble declares.
	if !strings.Contains(s.Text, "C."+name+"(") {
		s.needs.Stdlib, s.guessed = name == "free", name != "free"
	}
	if name == "free" && s.condition == s.name+" != nil" {
		s.condition = ""
	}
	s.release = "C." + name + "(" + handle + ")"
	return true
}
