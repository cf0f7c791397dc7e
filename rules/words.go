package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// The spellings of each enumeration, indexed by value.
var (
	levelWords = []string{"none", "visible", "dynamic", "all"}
	kindWords  = []string{"resource", "refcount", "lock"}
	owedWords  = []string{"always", "on-success", "if-paired", "never", "on-failure", "by-owner"}
	roleWords  = []string{"acquire", "retain", "release", "borrow"}
)

// String returns the level as a rule file spells it.
func (l Level) String() string { return levelWords[l] }

// String returns the kind as a rule file spells it.
func (k Kind) String() string { return kindWords[k] }

// String returns the value as a rule file spells it.
func (o Owed) String() string { return owedWords[o] }

// String returns the key that lists the functions of the role.
func (r Role) String() string { return roleWords[r] }

// ParseLevel is the inverse of [Level.String].
func ParseLevel(s string) (Level, error) { return parseWord[Level]("panic level", s, levelWords) }

func parseWord[T ~uint8](what, s string, words []string) (T, error) {
	if i := slices.Index(words, s); i >= 0 {
		return T(i), nil
	}
	return 0, Unknown(what, s, words)
}

// Unknown returns the error for a word that is none of the valid ones. It
// names the nearest, or lists them all if none is near and they are few.
func Unknown(what, word string, valid []string) error {
	hint := suggestion(word, valid)
	if hint == "" && len(valid) <= 16 {
		hint = "; want one of " + strings.Join(valid, ", ")
	}
	return fmt.Errorf("unknown %s %.200q%s", what, word, hint)
}

// suggestion returns the end of a message that proposes the valid word that
// word may be a slip for, or "" if there is none.
func suggestion(word string, valid []string) string {
	if best := nearest(word, valid); best != "" {
		return fmt.Sprintf("; did you mean %q?", best)
	}
	return ""
}

func nearest(word string, valid []string) string {
	best, limit := "", min(max(len(word)/3, 2), 4)
	for _, v := range valid {
		if len(word) > len(v)+limit || len(v) > len(word)+limit {
			continue
		}
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(v)); d <= limit {
			best, limit = v, d-1
		}
	}
	return best
}
