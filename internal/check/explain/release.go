package explain

import (
	"cmp"
	"go/token"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/summary"
	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// Release returns the name of the release that a finding asks for, as a rule or a
// summary spells it. It is "" if there is none that the finding's package can call.
func Release(o verdict.Obligation) string {
	own := cmp.Or(o.Release, o.Pair.ReleaseFor(o.Origin))
	wrapper := ""
	if o.Summary != nil && callable(o, o.Summary.Wrapper) {
		wrapper = o.Summary.Wrapper
	}
	switch {
	case effectOf(o) == rules.Detaches:
		return ""
	case !callable(o, own):
		return wrapper
	case isImported(o):
		return cmp.Or(wrapper, own) // a package's own way may do more than the pair's
	}
	return own
}

// effectOf returns the effect of the release that o's holder or else its pair prefers.
func effectOf(o verdict.Obligation) rules.Effect {
	if o.Release != "" && o.Summary != nil {
		return o.Summary.Effect
	}
	return o.Pair.EffectOf(o.Pair.ReleaseFor(o.Origin))
}

// isImported reports whether the acquire calls a function of another package.
func isImported(o verdict.Obligation) bool {
	call, ok := o.At.(ssa.CallInstruction)
	if !ok {
		return false
	}
	callee := call.Common().StaticCallee()
	return callee != nil && callee.Object() != nil && callee.Object().Pkg() != o.Func.Pkg.Pkg
}

// callable reports whether the package of o can call the release of that name.
func callable(o verdict.Obligation, release string) bool {
	own := o.Func.Pkg.Pkg
	dot := strings.LastIndexByte(release, '.')
	switch {
	case release == "":
		return false
	case release == summary.CallText, strings.HasPrefix(release, "chan."):
		return true
	case strings.HasPrefix(release, "C."):
		return own.Scope().Lookup("_Cgo_ptr") != nil // cgo declares it in every package
	case dot <= 0: // a method or function of the acquire's own package
		return token.IsExported(release[dot+1:]) || !isImported(o)
	case release[0] == '(':
		return token.IsExported(release[dot+1:]) || strings.HasPrefix(strings.TrimLeft(release, "(*"), own.Path()+".")
	}
	path := release[:dot]
	return path == own.Path() || token.IsExported(release[dot+1:]) && canImport(own.Path(), path)
}

// canImport applies the go command's rule for internal packages.
func canImport(importer, path string) bool {
	i := strings.LastIndex(path+"/", "/internal/")
	return i < 0 || strings.HasPrefix(strings.TrimSuffix(importer, "_test")+"/", path[:i+1])
}

// release returns the call that releases the handle, as the user would write it, or "".
func (h handle) release(o verdict.Obligation) string { return h.spell(o, Release(o)) }

// spell words a release of the handle that is named as [Release] does.
func (h handle) spell(o verdict.Obligation, name string) string {
	switch {
	case h.callee == "the send":
		return "<-" + h.variable
	case name == summary.CallText || o.Release == "" && o.Pair.ByCall && !h.part:
		return cmp.Or(h.variable, "the function that it returns")
	case o.Release == "" && len(o.Pair.Releases) == 0:
		return "the function that it holds"
	case name == "":
		return ""
	}
	if c, ok := strings.CutPrefix(name, "C."); ok {
		return c
	}
	if name[0] != '.' && name[0] != '(' {
		name = strings.TrimPrefix(name, o.Func.Pkg.Pkg.Path()+".")
		return name[strings.LastIndexByte(name, '/')+1:]
	}
	method := name[strings.LastIndexByte(name, '.'):]
	if h.variable == "" && h.fields != "" && o.ReleasesReceiver {
		return h.fields[1:] + method
	}
	if h.variable == "" || h.part && o.Release == "" || name[0] == '(' && !o.ReleasesReceiver {
		return method[1:]
	}
	return h.variable + method
}
