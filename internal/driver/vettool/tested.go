package vettool

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/settings"
)

// neverTarget reports whether the unit is a package without the test files that
// it has. go vet checks the variant with them, which would repeat each finding.
func (u *unit) neverTarget() bool {
	return !u.tested() && alwaysTested(u.Dir)
}

// alwaysTested reports whether the package in dir has a test file of its own in
// every build configuration.
func alwaysTested(dir string) bool {
	entries, _ := os.ReadDir(dir) // unreadable is untested, which only repeats findings
	nowhere := build.Context{GOOS: "none", GOARCH: "none"}
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		if !strings.HasSuffix(e.Name(), "_test.go") {
			return false
		}
		f, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, e.Name()), nil, parser.PackageClauseOnly|parser.ParseComments)
		if err != nil || strings.HasSuffix(f.Name.Name, "_test") || constrained(f) {
			return false
		}
		ok, err := nowhere.MatchFile(dir, e.Name())
		return ok && err == nil
	})
}

func constrained(f *ast.File) bool {
	return slices.ContainsFunc(f.Comments, func(group *ast.CommentGroup) bool {
		return slices.ContainsFunc(group.List, func(c *ast.Comment) bool {
			return constraint.IsGoBuild(c.Text) || constraint.IsPlusBuild(c.Text)
		})
	})
}

// testedDirs lists the directories under root for which alwaysTested holds.
func testedDirs(root string) []string {
	var dirs []string
	settings.Walk(root, func(dir string, _ []string) bool {
		if alwaysTested(dir) {
			dirs = append(dirs, dir)
		}
		return true
	})
	return dirs
}
