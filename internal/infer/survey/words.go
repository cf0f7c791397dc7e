package survey

import (
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/infer/words"
)

// stem returns the package and name of fn without the first of verbs that the name holds.
func stem(fn function, verbs []string) (string, bool) {
	scope, name := "C", fn.C
	if fn.Func != nil {
		scope, name = fn.Func.Pkg().Path(), fn.Func.Name()
	}
	parts := words.Split(name)
	i := slices.IndexFunc(parts, func(w string) bool { return slices.Contains(verbs, w) })
	if i < 0 {
		return "", false
	}
	return scope + " " + strings.Join(slices.Delete(parts, i, i+1), " "), true
}
