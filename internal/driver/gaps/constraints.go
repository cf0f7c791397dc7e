package gaps

import (
	"go/ast"
	"go/build"
	"go/build/constraint"
	"go/parser"
	"go/token"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// A file is a Go file that the user may want checked.
type file struct {
	cgo   bool
	built bool     // as things are, or with cgo on
	tags  []string // that would have it built, if any would
}

// need says what would have the file built.
func (f *file) need() string {
	if len(f.tags) == 0 {
		return "for another GOOS or GOARCH"
	}
	return "needs -tags=" + strings.Join(f.tags, ",")
}

// outsideProgram has the tags that by custom mark a script or a list of tools.
var outsideProgram = []string{"ignore", "tools", "mage", "generate"}

// read returns the file, or nil if it is no Go, is no part of the program, or would not be reported on.
func (w *walk) read(dir, name string) *file {
	path := filepath.Join(dir, name)
	isGo := strings.HasSuffix(name, ".go") && !strings.HasPrefix(name, "_") && !strings.HasPrefix(name, ".")
	if !isGo || w.config.Excluded(path) || !w.config.Tests && strings.HasSuffix(name, "_test.go") {
		return nil
	}
	syntax, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly|parser.ParseComments)
	if err != nil || !w.config.Generated && ast.IsGenerated(syntax) {
		return nil
	}
	wanted := wantedTags(syntax)
	if slices.ContainsFunc(wanted, func(tag string) bool { return slices.Contains(outsideProgram, tag) }) {
		return nil
	}
	buildsWith := func(tags ...string) bool {
		c := build.Default
		c.GOOS, c.GOARCH, c.CgoEnabled = w.Env.GOOS, w.Env.GOARCH, true
		c.BuildTags = slices.Concat(strings.Split(w.Tags, ","), tags)
		ok, err := c.MatchFile(dir, name)
		return ok && err == nil
	}
	f := &file{cgo: importsC(syntax), built: buildsWith()}
	if f.built || !buildsWith(wanted...) {
		return f
	}
	// Of "cuda || rocm", one is enough.
	f.tags = wanted
	for i := len(wanted) - 1; i >= 0; i-- {
		if fewer := slices.Delete(slices.Clone(f.tags), i, i+1); buildsWith(fewer...) {
			f.tags = fewer
		}
	}
	return f
}

func importsC(syntax *ast.File) bool {
	return slices.ContainsFunc(syntax.Imports, func(spec *ast.ImportSpec) bool { return spec.Path.Value == `"C"` })
}

// wantedTags returns the custom tags that the file's constraint asks for and does not negate.
func wantedTags(syntax *ast.File) []string {
	var tags []string
	var visit func(x constraint.Expr, wanted bool)
	visit = func(x constraint.Expr, wanted bool) {
		switch x := x.(type) {
		case *constraint.TagExpr:
			if wanted && IsCustomTag(x.Tag) && !slices.Contains(tags, x.Tag) {
				tags = append(tags, x.Tag)
			}
		case *constraint.NotExpr:
			visit(x.X, !wanted)
		case *constraint.AndExpr:
			visit(x.X, wanted)
			visit(x.Y, wanted)
		case *constraint.OrExpr:
			visit(x.X, wanted)
			visit(x.Y, wanted)
		}
	}
	for _, group := range syntax.Comments {
		for _, c := range group.List {
			if x, err := constraint.Parse(c.Text); err == nil && c.Pos() < syntax.Package {
				visit(x, true)
			}
		}
	}
	return tags
}

// IsCustomTag reports whether tag is one that only -tags sets.
func IsCustomTag(tag string) bool {
	// Releases, experiments and the features of an architecture have a dot.
	setByGo := []string{"unix", "cgo", "gc", "gccgo", "race", "msan", "asan", "boringcrypto"}
	if strings.Contains(tag, ".") || slices.Contains(setByGo, tag) {
		return false
	}
	// go/build does not export its lists of systems and architectures, but knows them at the end of a file's name.
	nowhere := build.Context{GOOS: "none", GOARCH: "none", OpenFile: func(string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader("package p")), nil
	}}
	ok, _ := nowhere.MatchFile("", "x_"+strings.ReplaceAll(tag, "_", "")+".go")
	return ok
}
