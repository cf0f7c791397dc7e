package directive

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/pairlint/pairlint/rules"
)

// looseForm matches a line of a comment, without its slashes, that has the parts of a directive: the tool, a
// separator, the verb and the rest. More than one space in front would make it an example in a doc comment.
var looseForm = regexp.MustCompile(`^[ \x{a0}]?[+@]?([\pL_-]+)(\s*[:：.=;]+\s*|\s+)(\pL+)((?:\s.*)?)$`)

// A place is what a comment is attached to.
type place uint8

const (
	elsewhere place = iota
	onFunction
	inPreamble // of cgo
)

// misspelt returns the directive that a comment, which lacks the exact prefix, was meant to be.
func misspelt(comment string, at place) (meant string, ok bool) {
	for _, line := range candidateLines(comment, at) {
		if meant, ok := respell(line, at); ok {
			return meant, true
		}
	}
	return "", false
}

// candidateLines returns the lines of a comment that may be meant as directives, without the marks around them.
func candidateLines(comment string, at place) []string {
	block, isBlock := strings.CutPrefix(comment, "/*")
	if !isBlock {
		line := strings.TrimLeft(comment, "/")
		if at == inPreamble { // a comment in the C code
			line = strings.TrimLeft(line, "/ \t")
		}
		return []string{strings.TrimRight(line, " \t")}
	}
	lines := strings.Split(strings.TrimSuffix(block, "*/"), "\n")
	if len(lines) > 1 && at == elsewhere {
		return nil // a page of documentation, or code that is commented out
	}
	for i, line := range lines {
		lines[i] = strings.Trim(line, "*/ \t")
	}
	return lines
}

// respell returns line as a directive, unless it reads as prose or is meant to ignore a finding.
func respell(line string, at place) (meant string, ok bool) {
	parts := looseForm.FindStringSubmatch(line)
	if parts == nil || !resembles(parts[1], "pairlint") {
		return "", false
	}
	separator, verb, rest := parts[2], nearestVerb(parts[3]), parts[4]
	if verb == "" || verb == ignoreVerb {
		return "", false
	}
	meant = prefix + verb + rest
	d, err := parse(meant)
	switch {
	case strings.Contains(rest, "=") && separator == ":" && leadsWithKey(rest):
		return meant, true // even with a slip in a key
	case err != nil || endsClause(d.Pair) || endsClause(d.Value):
		return "", false // "pairlint:acquire marks a constructor", or the last line of a sentence
	case verb == rules.Takes && strings.Count(d.Value, ",") > 1:
		return "", false // "pairlint:takes is for sinks"
	case strings.TrimSpace(separator) == "" && d.Pair+d.Value != "":
		return meant, !strings.HasPrefix(line, " ") // "// pairlint takes care" starts a sentence
	case separator != ":" && d.Pair+d.Value != "":
		return meant, at == onFunction // anywhere else, "pairlint: release notes" is a note
	}
	return meant, true
}

// leadsWithKey reports whether a key follows the verb or the one word after it, as it does not in a sentence.
func leadsWithKey(rest string) bool {
	before, _, _ := strings.Cut(rest, "=")
	return len(strings.Fields(before)) <= 2
}

func endsClause(word string) bool { return strings.TrimRight(word, ".,;:!?)") != word }

// resembles reports whether word is right but for case and one slip. Two letters that change places count as two.
func resembles(word, right string) bool {
	slips := 1
	if len(word) == len(right) {
		slips = 2
	}
	return len(word) <= len(right)+1 && levenshtein.ComputeDistance(strings.ToLower(word), right) <= slips
}

func nearestVerb(word string) string {
	for _, verb := range verbs {
		if resembles(word, verb) {
			return verb
		}
	}
	return ""
}

// notRead returns the fault of a misspelt directive.
func notRead(meant string, at place) error {
	switch at {
	case inPreamble:
		return errInPreamble
	case elsewhere:
		return fmt.Errorf("this comment has no effect; write %s in the doc comment of a function", meant)
	}
	return fmt.Errorf("this comment has no effect; write exactly %s", meant)
}
