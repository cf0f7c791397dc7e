package ignore

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"github.com/pairlint/pairlint/internal/report/checkdoc"
	"github.com/pairlint/pairlint/internal/report/finding"
)

// The checks of an ignore are optional, so its first word is either a check or
// the start of the reason. A wrong name that is taken for a reason silences every
// check. These are guesses at which words were meant as names.

// letters returns the letters of word in lower case.
func letters(word string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

const releaseVerb = `(free|release|close|unlock|cancel|destroy|delete)d?`

// otherNames gives the check for the letters of what people and other tools call a fault.
var otherNames = []struct {
	form  *regexp.Regexp
	check string
}{
	{regexp.MustCompile(`^double` + releaseVerb + `$`), finding.DoubleRelease},
	{regexp.MustCompile(`^double(lock|acquire)$`), finding.DoubleAcquire},
	{regexp.MustCompile(`^used?after` + releaseVerb + `$|^uaf$`), finding.UseAfterRelease},
	{regexp.MustCompile(`^(wrong|bad|invalid|mismatched)` + releaseVerb + `$`), finding.WrongRelease},
	{regexp.MustCompile(`^(missing|lost)` + releaseVerb + `$|^(fd|.{3,})?leaks?$`), finding.Leak},
	{regexp.MustCompile(`^directives?$`), finding.Directive},
}

// nearestCheck returns the check that word names, misspells or stands for, or "".
func nearestCheck(word string) string {
	name := letters(word)
	for _, check := range checkdoc.Checks {
		if strings.Contains(check, "-") && levenshtein.ComputeDistance(name, letters(check)) <= 2 {
			return check
		}
	}
	for _, other := range otherNames {
		if other.form.MatchString(name) {
			return other.check
		}
	}
	// Most words that are one slip from "leak" are English.
	if slices.Contains([]string{"laek", "leka", "elak", "lek", "leek", "leack", "leaak", "leakk"}, name) {
		return finding.Leak
	}
	return ""
}

// looksLikeCheck reports whether word was meant to name one or several checks.
func looksLikeCheck(word string) bool {
	if strings.Contains(word, "://") {
		return false // a link to the reason
	}
	isSeparator := func(r rune) bool { return strings.ContainsRune("/|;+&=:", r) }
	return slices.ContainsFunc(strings.FieldsFunc(word, isSeparator), func(name string) bool {
		return nearestCheck(name) != "" || slices.Contains(leakLinters, letters(name))
	})
}

// leakLinters are the peers whose names start no sentence.
var leakLinters = []string{"bodyclose", "sqlclosecheck", "spancheck"}

// speaksOfLeaks reports whether words are a reason that starts with the noun or
// the verb, as "leaks on purpose" does and "leaks it lasts" does not.
func speaksOfLeaks(words []string) bool {
	if len(words) < 2 || !slices.Contains([]string{"leaks", "Leaks", "Leak"}, words[0]) {
		return false
	}
	next := letters(words[1])
	return strings.HasSuffix(next, "ly") || slices.Contains(sentenceWords, next)
}

// sentenceWords can follow "leaks" in a sentence, and seldom start a reason.
var sentenceWords = strings.Fields("are at because but by for here if in is nothing on once until when")
