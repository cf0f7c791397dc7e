package changes

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/pairlint/pairlint/internal/report"
)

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
	return parseEdits(r.top, out)
}
