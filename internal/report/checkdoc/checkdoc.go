// Package checkdoc holds the explanation of each check.
package checkdoc

import (
	"embed"
	"strings"

	"github.com/pairlint/pairlint/internal/report/finding"
)

// Checks lists the names of the checks.
var Checks = []string{
	finding.Leak, finding.PanicLeak, finding.DoubleRelease,
	finding.UseAfterRelease, finding.WrongRelease, finding.DoubleAcquire, finding.Directive,
}

//go:embed text/*.txt
var texts embed.FS

// Text returns the explanation of check, or "" if there is no such check.
func Text(check string) string {
	text, _ := texts.ReadFile("text/" + check + ".txt")
	return string(text)
}

// Summary returns the first line of [Text].
func Summary(check string) string {
	line, _, _ := strings.Cut(Text(check), "\n")
	return line
}
