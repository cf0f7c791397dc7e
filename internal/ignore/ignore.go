// Package ignore applies the comments that silence findings:
// //pairlint:ignore and //nolint.
package ignore

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/finding"
	"github.com/pairlint/pairlint/internal/source"
)

// A Set holds the comments of one package.
type Set struct {
	fset     *token.FileSet
	comments map[*token.File][]*comment
	ignores  []*comment // the //pairlint:ignore comments, in source order
}

// A comment silences the findings that start on a range of lines.
type comment struct {
	syntax      *ast.Comment
	function    string   // the enclosing declaration
	checks      []string // empty for all
	first, last int
	problem     string // why it silences nothing, if it is malformed
	used        bool
}

// Collect finds the comments of src. It leaves out //nolint unless nolint is set.
func Collect(src *source.Package, nolint bool) *Set {
	s := &Set{fset: src.Fset, comments: map[*token.File][]*comment{}}
	for _, f := range src.Files {
		file := src.Fset.File(f.Original.FileStart)
		for _, group := range f.Original.Comments {
			for _, syntax := range group.List {
				c := parseIgnore(syntax)
				switch {
				case c != nil:
					c.first, c.last = ignoreScope(file, f.Original, group, syntax)
					c.function = enclosingFunc(f.Original, syntax.Pos())
					s.ignores = append(s.ignores, c)
				case nolint && isNolint(syntax.Text):
					c = &comment{syntax: syntax}
					c.first, c.last = nolintScope(file, f.Original, group)
				default:
					continue
				}
				s.comments[file] = append(s.comments[file], c)
			}
		}
	}
	return s
}

// Silences reports whether a comment silences f, and marks those that do as used.
func (s *Set) Silences(f *finding.Finding) bool {
	file := s.fset.File(f.Pos)
	silenced := false
	for _, c := range s.comments[file] {
		at := line(file, f.Pos)
		if c.problem == "" && c.first <= at && at <= c.last && (len(c.checks) == 0 || slices.Contains(c.checks, f.Check)) {
			c.used, silenced = true, true
		}
	}
	return silenced
}

// Problems returns a finding for each //pairlint:ignore that is malformed, or
// that [Set.Silences] has not used. One is not called stale if it names a check
// that could not have run there, which is what dormant reports.
func (s *Set) Problems(dormant func(pos token.Pos, check string) bool) []finding.Finding {
	var found []finding.Finding
	for _, c := range s.ignores {
		message := c.problem
		if message == "" {
			checks, what := c.checks, strings.Join(c.checks, " or ")+" finding"
			if len(checks) == 0 {
				checks, what = []string{finding.PanicLeak}, "finding"
			}
			if c.used || slices.ContainsFunc(checks, func(check string) bool { return dormant(c.syntax.Pos(), check) }) {
				continue
			}
			message = fmt.Sprintf("%s silences no %s; remove it", prefix, what)
		}
		found = append(found, finding.Finding{
			Check: finding.Directive, Pos: c.syntax.Pos(), End: c.syntax.End(),
			Func: c.function, Subject: strings.TrimSpace(c.syntax.Text), Message: message,
		})
	}
	return found
}
