package survey

import (
	"regexp"
	"slices"
	"strings"
)

var word = regexp.MustCompile(`[A-Z]*[a-z0-9]+|[A-Z]+`)

// words splits a name at underscores and capitals, into at least one word in lower case.
func words(name string) []string {
	var found []string
	for _, w := range word.FindAllString(name, -1) {
		// The last capital of an initialism starts the next word: XMLFree.
		if capitals := strings.IndexFunc(w, func(r rune) bool { return 'a' <= r && r <= 'z' }); capitals > 1 {
			found, w = append(found, strings.ToLower(w[:capitals-1])), w[capitals-1:]
		}
		found = append(found, strings.ToLower(w))
	}
	if len(found) == 0 {
		return []string{name}
	}
	return found
}

// stem returns the package and name of fn without the first of verbs that the name holds.
func stem(fn function, verbs []string) (string, bool) {
	scope, name := "C", fn.C
	if fn.Func != nil {
		scope, name = fn.Func.Pkg().Path(), fn.Func.Name()
	}
	parts := words(name)
	i := slices.IndexFunc(parts, func(w string) bool { return slices.Contains(verbs, w) })
	if i < 0 {
		return "", false
	}
	return scope + " " + strings.Join(slices.Delete(parts, i, i+1), " "), true
}
