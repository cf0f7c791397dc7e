package ignore

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/pairlint/pairlint/internal/checkdoc"
)

const prefix = "//pairlint:ignore"

// parseIgnore parses "//pairlint:ignore [check[,check]] reason". It returns nil
// for any other comment.
func parseIgnore(syntax *ast.Comment) *comment {
	text, _, _ := strings.Cut(syntax.Text, " // ") // a second comment is no reason
	words := strings.Fields(text)
	if words[0] != prefix {
		return nil
	}
	words = words[1:]
	c := &comment{syntax: syntax}
	for len(words) > 0 {
		names := strings.Split(strings.Trim(words[0], "[]:,"), ",")
		if !slices.ContainsFunc(names, func(name string) bool { return nearestCheck(name) != "" }) {
			break
		}
		for _, name := range names {
			if !slices.Contains(checkdoc.Checks, name) {
				c.problem = unknownCheck(name)
				return c
			}
		}
		c.checks = append(c.checks, names...)
		more := strings.HasSuffix(words[0], ",")
		if words = words[1:]; !more {
			break
		}
	}
	if len(words) == 0 {
		c.problem = prefix + " needs a reason: " + prefix + " [check] reason"
	}
	return c
}

// nearestCheck returns the check that word names or misspells, or "". Near
// misses of the short names are ordinary words that start a reason: "leaks".
func nearestCheck(word string) string {
	for _, check := range checkdoc.Checks {
		if word == check || strings.Contains(check, "-") && levenshtein.ComputeDistance(word, check) <= 2 {
			return check
		}
	}
	return ""
}

func unknownCheck(name string) string {
	if near := nearestCheck(name); near != "" {
		return fmt.Sprintf("%s names an unknown check %q; did you mean %s?", prefix, name, near)
	}
	return fmt.Sprintf("%s names an unknown check %q; the checks are %s", prefix, name, strings.Join(checkdoc.Checks, ", "))
}

// isNolint reports whether text is a //nolint that covers pairlint, as
// golangci-lint reads it.
func isNolint(text string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, "/ "), "nolint")
	if !ok {
		return false
	}
	list, ok := strings.CutPrefix(rest, ":")
	if !ok {
		return rest == "" || rest[0] == ' '
	}
	list, _, _ = strings.Cut(list, "//")
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.ToLower(strings.TrimSpace(name)); name == "pairlint" || name == "all" {
			return true
		}
	}
	return false
}
