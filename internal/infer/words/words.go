// Package words takes the names of functions apart.
package words

import (
	"regexp"
	"slices"
	"strings"
)

var word = regexp.MustCompile(`[A-Z]*[a-z0-9]+|[A-Z]+`)

// Split splits a name at underscores and capitals, into at least one word in lower case.
func Split(name string) []string {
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

// HasAny reports whether one of the wanted words is in a list.
func HasAny(list []string, wanted ...string) bool {
	return slices.ContainsFunc(list, func(w string) bool { return slices.Contains(wanted, w) })
}
