package report

import (
	"os"
	"regexp"
	"strings"
)

// InActions reports whether the output goes to GitHub Actions. There, actions/setup-go installs a problem matcher
// that makes an error annotation of any line with "name.go:line:column: " or "name.go: " in it, however indented.
func InActions() bool { return os.Getenv("GITHUB_ACTIONS") == "true" }

var withColumn = regexp.MustCompile(`(\.go:\d+):\d+: `)

// Aside returns text that is no finding, such as a path. [InActions] its places lose their columns, so that the
// problem matcher passes over them. Removing the matcher would take it from the job's later steps too.
func Aside(text string) string {
	if !InActions() {
		return text
	}
	return strings.ReplaceAll(withColumn.ReplaceAllString(text, "$1: "), ".go: ", `.go\x3a `)
}
