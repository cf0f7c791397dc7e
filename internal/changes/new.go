package changes

import (
	"context"
	"fmt"
	"go/scanner"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sourcegraph/go-diff/diff"

	"github.com/pairlint/pairlint/internal/report"
)

// An edit is one hunk, in the lines of the work tree. If it only deletes, last
// is the line before it and first the line after.
type edit struct {
	first, last int
	dropsCall   bool
}

// New returns the findings that the work tree has brought in since commit base.
//
// A finding is new if its own lines or a step of its path have changed. It is
// also new if a call was removed along the path: that is how a release goes
// missing, and it leaves no line behind to be a step.
func (r *Repo) New(ctx context.Context, base string, findings []report.Finding) ([]report.Finding, error) {
	edits, err := r.edits(ctx, base, pathspecs(findings))
	if err != nil {
		return nil, err
	}
	untracked, err := r.files(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f report.Finding) bool {
		for file, lines := range linesOf(&f) {
			if slices.Contains(untracked, file) || slices.ContainsFunc(edits[file], func(e edit) bool { return e.touches(lines) }) {
				return false
			}
		}
		return true
	}), nil
}

func (e edit) touches(lines []int) bool {
	return slices.ContainsFunc(lines, func(line int) bool { return e.first <= line && line <= e.last }) ||
		e.dropsCall && slices.Min(lines) < e.first && e.last < slices.Max(lines)
}

// linesOf returns the lines of f and its path, by file as git names it.
func linesOf(f *report.Finding) map[string][]int {
	lines := map[string][]int{}
	add := func(file string, line int) {
		if real, err := filepath.EvalSymlinks(file); err == nil {
			file = real
		}
		lines[file] = append(lines[file], line)
	}
	for line := f.Start.Line; line <= max(f.End.Line, f.Start.Line); line++ {
		add(f.Start.File, line)
	}
	for _, step := range f.Path {
		add(step.File, step.Line)
	}
	return lines
}

// pathspecs covers Go files, and those that //line comments put findings in.
func pathspecs(findings []report.Finding) []string {
	specs := []string{"*.go"}
	for _, f := range findings {
		if spec := "*" + filepath.Ext(f.Start.File); !slices.Contains(specs, spec) {
			specs = append(specs, spec)
		}
	}
	return specs
}

func (r *Repo) edits(ctx context.Context, base string, specs []string) (map[string][]edit, error) {
	// Each option overrides a setting of the user's that would change the output.
	out, err := r.git(ctx, append([]string{
		"diff", "--unified=0", "--inter-hunk-context=0", "--find-renames", "--text", "--no-color", "--no-ext-diff",
		"--no-textconv", "--ignore-submodules", "--ignore-space-change", "--src-prefix=a/", "--dst-prefix=b/", base, "--",
	}, specs...)...)
	if err != nil {
		return nil, err
	}
	files, err := diff.ParseMultiFileDiff([]byte(out))
	if err != nil {
		return nil, fmt.Errorf("reading the output of git diff: %w", err)
	}
	edits := map[string][]edit{}
	for _, file := range files {
		name := filepath.Join(r.top, strings.TrimPrefix(file.NewName, "b/"))
		for _, hunk := range file.Hunks {
			e := edit{int(hunk.NewStartLine), int(hunk.NewStartLine+hunk.NewLines) - 1, dropsCall(string(hunk.Body))}
			if hunk.NewLines == 0 {
				e.first, e.last = e.first+1, e.first
			}
			edits[name] = append(edits[name], e)
		}
	}
	return edits, nil
}

// dropsCall reports whether a hunk removes more calls of some name, or more
// defer statements, than it adds.
func dropsCall(body string) bool {
	balance := map[string]int{}
	for line := range strings.Lines(body) {
		for _, name := range calls(line[1:]) {
			switch line[0] {
			case '-':
				balance[name]--
			case '+':
				balance[name]++
			}
		}
	}
	for _, n := range balance {
		if n < 0 {
			return true
		}
	}
	return false
}

func calls(line string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(line)), []byte(line), nil, 0)
	var names []string
	for ident := ""; ; {
		_, tok, text := s.Scan()
		switch {
		case tok == token.EOF:
			return names
		case tok == token.DEFER:
			names = append(names, text)
		case tok == token.LPAREN && ident != "":
			names = append(names, ident)
		}
		if ident = ""; tok == token.IDENT {
			ident = text
		}
	}
}
