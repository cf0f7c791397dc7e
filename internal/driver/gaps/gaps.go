// Package gaps names what a run passes over although the user may count on it: packages and modules that the build
// leaves out, rules that match nothing, and rule files that are not read. Each is a warning, which fails no run.
package gaps

import (
	"fmt"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/gocmd"
	"github.com/pairlint/pairlint/internal/report"
	"github.com/pairlint/pairlint/internal/settings"
	"github.com/pairlint/pairlint/rules"
)

// Warn prints warnings for a driver that has no place for them.
func Warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(os.Stderr, "pairlint: warning:", report.Printable(warning))
	}
}

// WarnOfMisfits warns of the rules that do not fit the functions of pkg, for a driver that sees one package at a time.
func WarnOfMisfits(config *rules.Config, pkg *types.Package) {
	Warn(Texts("", config.Misfits(config.Fits(pkg), false)))
}

// LeftOut returns a line for each kind of thing in the directories of the wildcard patterns that the run does not
// cover. It names other modules only if modules is true.
func LeftOut(l *gocmd.Listing, config *rules.Config, modules bool) []string {
	w := &walk{Listing: l, config: config, listed: map[string]*gocmd.Package{}, byNeed: map[string][]string{}}
	for i, p := range l.Packages {
		if !p.DepOnly {
			w.listed[p.Dir] = &l.Packages[i]
			w.visitPackage(&l.Packages[i])
		}
	}
	w.roots = roots(l)
	for _, root := range w.roots {
		settings.Walk(root, func(dir string, files []string) bool { return w.visit(root, dir, files) })
	}
	if l.AtWorkspaceTop() && slices.Contains(w.roots, l.Dir) {
		for _, member := range l.Members {
			if !slices.Contains(w.roots, member.Dir) {
				w.addModule(member.Dir)
			}
		}
	}
	if !modules {
		w.modules = nil
	}
	return w.lines()
}

// roots returns the directories from which the patterns match all below.
func roots(l *gocmd.Listing) []string {
	modules := slices.Clone(l.Members)
	for _, p := range l.Packages {
		if p.Module != nil && p.Module.Version == "" && !slices.Contains(modules, *p.Module) {
			modules = append(modules, *p.Module)
		}
	}
	var dirs []string
	for _, pattern := range l.Patterns {
		start, wild := strings.CutSuffix(filepath.ToSlash(pattern), "/...")
		switch {
		case pattern == "work" || pattern == "all":
			for _, m := range modules {
				dirs = append(dirs, m.Dir)
			}
			if l.AtWorkspaceTop() {
				dirs = append(dirs, l.Dir)
			}
		case wild && filepath.IsAbs(start):
			dirs = append(dirs, filepath.Clean(start))
		case wild && strings.HasPrefix(start, "."):
			dirs = append(dirs, filepath.Join(l.Dir, start))
		case wild:
			for _, m := range modules {
				if rest, ok := strings.CutPrefix(start+"/", m.Path+"/"); ok {
					dirs = append(dirs, filepath.Join(m.Dir, rest))
				} else if strings.HasPrefix(m.Path, start+"/") {
					dirs = append(dirs, m.Dir)
				}
			}
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// A walk gathers what is left out, named from the working directory.
type walk struct {
	*gocmd.Listing
	config *rules.Config
	listed map[string]*gocmd.Package // by directory
	roots  []string

	byNeed    map[string][]string // packages and files
	modules   []string
	ruleFiles []string
}

func (w *walk) name(file string) string { return filepath.ToSlash(report.Relative(w.Dir, file)) }

// visitPackage notes the cgo files that need a tag. Other tagged files are mostly variants of one that is built.
func (w *walk) visitPackage(p *gocmd.Package) {
	for _, name := range p.IgnoredGoFiles {
		if f := w.read(p.Dir, name); f != nil && f.cgo && len(f.tags) > 0 {
			w.byNeed[f.need()] = append(w.byNeed[f.need()], w.name(filepath.Join(p.Dir, name)))
		}
	}
}

func (w *walk) visit(root, dir string, names []string) (enter bool) {
	if dir != root && slices.Contains(w.roots, dir) {
		return false // it has a walk of its own
	}
	if dir != root && slices.Contains(names, "go.mod") {
		w.addModule(dir)
		return false
	}
	if file := filepath.Join(dir, rules.FileName); slices.Contains(names, rules.FileName) && w.isUnread(file) {
		w.ruleFiles = append(w.ruleFiles, w.name(file))
	}
	if w.listed[dir] != nil {
		return true
	}
	var best *file
	for _, name := range names {
		switch f := w.read(dir, name); {
		case f == nil:
		case f.built: // the go command has another reason: cgo is off, or go.mod ignores the directory
			return true
		case best == nil || len(best.tags) == 0:
			best = f
		}
	}
	if best != nil {
		w.byNeed[best.need()] = append(w.byNeed[best.need()], w.name(dir))
	}
	return true
}

// isUnread reports whether a rule file is below the working directory, from where the search goes only upwards.
func (w *walk) isUnread(file string) bool {
	dir := filepath.Dir(file)
	return dir != w.Dir && filepath.IsLocal(report.Relative(w.Dir, dir)) && file != w.config.Path && !w.config.Excluded(file)
}

// addModule notes a module that is not checked, unless it has no code to check, as one that pins tools has none.
func (w *walk) addModule(root string) {
	hasCode := false
	settings.Walk(root, func(dir string, names []string) bool {
		hasCode = hasCode || slices.ContainsFunc(names, func(name string) bool { return w.read(dir, name) != nil })
		return !hasCode
	})
	if hasCode && !slices.Contains(w.modules, w.name(root)) {
		w.modules = append(w.modules, w.name(root))
	}
}

func (w *walk) lines() []string {
	var lines, groups []string
	for need, names := range w.byNeed {
		groups = append(groups, fmt.Sprintf("%s (%s)", report.Abridge(names), need))
	}
	if slices.Sort(groups); len(groups) > 0 {
		lines = append(lines, "not checked in this build: "+report.Abridge(groups))
	}
	if len(w.modules) > 0 {
		count := report.Count(len(w.modules), "other module")
		lines = append(lines, fmt.Sprintf("%s not checked: %s; run pairlint -C on each", count, report.Abridge(w.modules)))
	}
	if len(w.ruleFiles) > 0 {
		const why = "a rule file applies to a run in or below its directory"
		lines = append(lines, "not read: "+report.Abridge(w.ruleFiles)+"; "+why)
	}
	return lines
}
