package doubt

import (
	"go/ast"
	"regexp"
	"strings"

	"github.com/pairlint/pairlint/internal/fix/site"
	"github.com/pairlint/pairlint/internal/fix/syntax"
)

const (
	keeping   = `\b(leak|abandon|keep|kept|leave|left|stay|h[eo]ld|not|never|no)\w*`
	onPurpose = `\b(on purpose|deliberate|intentional)`
	releasing = `(close|free|release|unlock|cancel|destroy|unmap)`
)

// meantToLast matches the ways to say that a release is left out by choice. "Never closed" only describes the leak.
var meantToLast = regexp.MustCompile(`(?i)` + strings.Join([]string{
	keeping + `[^.;]*` + onPurpose,
	onPurpose + `\w* ` + keeping,
	`(^|[.,:;] |\b(so|we) )(do not|don't|never) ` + releasing + `\b`,
	`\b(must not|mustn't|must never) (be )?` + releasing,
	`\bcaller (must|should|will|has to) ` + releasing + ` (it|the lock|the mutex)\b`,
}, "|"))

// ofRemarks takes the author's word for it, where the code cannot show why a handle is left alone:
//
//	if C.wait(job) != 0 {
//		// The device may still write to buf, so we leak it on purpose.
//		return errTimeout
//	}
func ofRemarks(s *site.Site, _ []site.Exit) string {
	decl, _ := s.Enclosing.(*ast.FuncDecl)
	for _, comment := range s.File.Comments {
		// The doc of a constructor tells the caller to release what it returns.
		isOwn := syntax.Within(comment, s.Body) || decl != nil && comment == decl.Doc && len(s.Departures) == 0
		if isOwn && meantToLast.MatchString(strings.Join(strings.Fields(comment.Text()), " ")) {
			return "a comment says that it may be meant to last"
		}
	}
	return ""
}
