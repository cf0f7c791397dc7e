package doubt

import (
	"go/ast"
	"go/types"

	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
	"github.com/pairlint/pairlint/rules"
)

// OfOtherBuilds says why a new call of release may not compile wherever the file does, or returns "".
// A copy of a call that the function has needs no such check, and neither does a flag or a literal.
func OfOtherBuilds(s *site.Site, release *types.Func) string {
	acquire := s.Callee(s.Call).Func
	// A pack's functions come and go together.
	isPacks := s.Verdict.Op != nil && s.Pair.Builtin
	var deciding []types.Object
	// The variable can have a type of its own, as in "var f handle; f, err = os.Open(path)".
	if s.Operand != nil && !isDeclaredByAcquire(s) {
		deciding = typeNames(s.Type)
	}
	if acquire != nil && !isPacks {
		deciding = append(deciding, acquire)
		for result := range acquire.Signature().Results().Variables() {
			deciding = append(deciding, typeNames(result.Type())...)
		}
	}
	// The type of a receiver or variable can come from any name before it.
	if s.Receiver(s.Call) != nil || acquire == nil || s.Selector.Root != rules.Result {
		for id := range syntax.All[*ast.Ident](s.Decl) {
			if obj := s.Info.Uses[id]; id.Pos() < s.Call.End() && obj != nil && obj != acquire {
				deciding = append(deciding, obj)
			}
		}
	}
	for _, obj := range deciding {
		if s.Builds.Varies(obj) {
			return obj.Name() + " is another thing in other builds, where the release may not compile"
		}
	}
	if release != nil && !isPacks && !s.Builds.Accompanies(release, acquire) {
		return "other builds may lack " + release.Name()
	}
	return ""
}

// typeNames returns the names by which t, or what it points to, is reached.
func typeNames(t types.Type) []types.Object {
	switch t := t.(type) {
	case *types.Pointer:
		return typeNames(t.Elem())
	case *types.Alias:
		return append(typeNames(t.Rhs()), t.Obj())
	case *types.Named:
		return []types.Object{t.Obj()}
	}
	return nil
}

func isDeclaredByAcquire(s *site.Site) bool {
	return syntax.DeclaredIn(s.Variable, s.Stmt)
}
