package gocode

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// An Untracked is a call that returns something with a method like a release, and is no acquire.
type Untracked struct {
	Call *ssa.Call
	Type string
}

// Blind returns the calls of funcs and their literals that may yield a handle of which nothing is known.
// Many only lend one, or yield one that holds nothing.
func Blind(funcs []*ssa.Function, tracked map[ssa.Instruction]bool) []Untracked {
	var found []Untracked
	hasRelease := map[*types.TypeName]bool{}
	for todo := slices.Clone(funcs); len(todo) > 0; todo = append(todo[1:], todo[0].AnonFuncs...) {
		for instr := range instructions(todo[0]) {
			call, ok := instr.(*ssa.Call)
			if !ok || tracked[call] {
				continue
			}
			for result := range call.Call.Signature().Results().Variables() {
				named := namedOf(result.Type())
				if _, isKnown := hasRelease[named]; named != nil && !isKnown && !isStruct(result.Type()) {
					hasRelease[named] = slices.ContainsFunc(releaseMethods(named.Type()), func(release *types.Func) bool {
						return release.Exported() || !named.Exported()
					})
				}
				if hasRelease[named] {
					found = append(found, Untracked{call, types.TypeString(result.Type(), (*types.Package).Name)})
					break
				}
			}
		}
	}
	return found
}
