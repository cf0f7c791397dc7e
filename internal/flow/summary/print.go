package summary

import (
	"fmt"
	"strings"
)

// words collects the parts of a line that apply.
type words []string

func (w *words) addIf(applies bool, word string) {
	if applies {
		*w = append(*w, word)
	}
}

func (w words) String() string { return strings.Join(w, " ") }

// joined prints values with a separator between them.
func joined[T any](values []T, separator string) string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = fmt.Sprint(v)
	}
	return strings.Join(texts, separator)
}
