package ignore

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/pairlint/pairlint/internal/report/checkdoc"
	"github.com/pairlint/pairlint/internal/report/finding"
)

const prefix = "//pairlint:ignore"

// parseIgnore parses "//pairlint:ignore [check[,check]] reason". It returns nil
// for a comment that is not one and was not meant as one.
func parseIgnore(syntax *ast.Comment) *comment {
	text, _, _ := strings.Cut(syntax.Text, " // ") // a second comment is no reason
	words := strings.Fields(text)
	if words[0] != prefix {
		return parseMisspelt(syntax)
	}
	words = words[1:]
	c := &comment{syntax: syntax}
	if speaksOfLeaks(words) {
		c.checks = []string{finding.Leak, finding.PanicLeak}
		return c
	}
	for len(words) > 0 {
		names := strings.Split(strings.Trim(words[0], "[]:,"), ",")
		if !slices.ContainsFunc(names, looksLikeCheck) {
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

func unknownCheck(name string) string {
	if near := nearestCheck(name); near != "" {
		return fmt.Sprintf("%s names an unknown check %q; did you mean %s?", prefix, name, near)
	}
	return fmt.Sprintf("%s names an unknown check %q; the checks are %s", prefix, name, strings.Join(checkdoc.Checks, ", "))
}

// looseForm matches the tool and the verb at the start of a comment, or of a second one on its line.
var looseForm = regexp.MustCompile(`(?i)(?:^/\*|//)[/*\s\pZ]*[+@]?(pair[-_]?\pL+|\pL*lint)[-_:.=;\s\pZ]+(\pL+)`)

// parseMisspelt returns the ignore that a comment may have been meant as, or nil.
func parseMisspelt(syntax *ast.Comment) *comment {
	if strings.HasPrefix(syntax.Text, "//pairlint:") {
		return nil // package directive names an unknown verb
	}
	if text := strings.ToLower(syntax.Text); !strings.Contains(text, "pair") && !strings.Contains(text, "lint") {
		return nil // as most comments do not, and the expression is slow
	}
	for _, parts := range looseForm.FindAllStringSubmatch(syntax.Text, -1) {
		tool, verb := letters(parts[1]), letters(parts[2])
		if levenshtein.ComputeDistance(tool, "pairlint") <= 2 && meansIgnore(verb) {
			problem := "this comment has no effect; write exactly " + prefix + ", at the start of a comment"
			return &comment{syntax: syntax, problem: problem, mayBeProse: true}
		}
	}
	return nil
}

func meansIgnore(verb string) bool {
	if slices.Contains([]string{"ignores", "ignored"}, verb) {
		return false // "pairlint ignores this" is a remark
	}
	return levenshtein.ComputeDistance(verb, "ignore") <= 2 || slices.Contains([]string{"disable", "nolint", "skip"}, verb)
}
