package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// A Project answers for the user's code, in every build configuration and not only that of the run. Its second
// answer of each kind may be slow, and is asked for only where the first leaves a doubt.
type Project interface {
	// Loaded returns the import paths of the run's packages and of their dependencies.
	Loaded() []string
	// Packages returns the name of each package that the project has or imports, by its path. It may be empty.
	Packages() map[string]string
	// MayLoad reports whether the run covers only part of the project, and another part could import the package.
	MayLoad(path string) bool

	// LoadedCalls returns the C names that the run's packages and their dependencies use, without "C.".
	LoadedCalls() []string
	// Calls returns the same for the whole project as well.
	Calls() []string
	// Declares reports whether the C code that the run's packages include has the name in it.
	Declares(cName string) bool
}

// Unmatched returns a fault for each name in the rule file that is not optional, and that no run on the project can
// match. A missing function in a package that exists is an error of [Config.For].
func (c *Config) Unmatched(p Project) []*Error {
	var faults []*Error
	named := map[string]bool{} // a wrong package is one mistake, however many of its functions are named
	for _, e := range c.book.entries() {
		subject, check := e.name.pkg, e.missingPackage
		if e.name.pkg == cPackage {
			subject, check = e.name.String(), e.missingCall
		}
		if named[subject] || !c.mustMatch(e) {
			continue
		}
		problem := check(p)
		named[subject] = problem != "" || e.name.pkg != cPackage
		if problem != "" {
			faults = append(faults, &Error{c.Path, e.line, problem})
		}
	}
	return append(faults, c.unmatchedOverrides()...)
}

// errFound ends a search.
var errFound = errors.New("found")

// unmatchedOverrides returns a fault for each glob that asks for a higher panic level and matches no file. Any other
// glob that matches none shows itself, in the findings that it was to hide.
func (c *Config) unmatchedOverrides() []*Error {
	var faults []*Error
	for _, o := range c.overrides {
		if o.panics == nil || *o.panics <= c.Panics {
			continue
		}
		for _, glob := range o.paths {
			base, pattern := doublestar.SplitPattern(glob)
			stop := func(string, fs.DirEntry) error { return errFound }
			if doublestar.GlobWalk(os.DirFS(filepath.Join(c.dir, base)), pattern, stop) == nil {
				faults = append(faults, &Error{c.Path, o.line, fmt.Sprintf("the override's path %q matches no file", glob)})
			}
		}
	}
	return faults
}

func (c *Config) mustMatch(e *entry) bool {
	inNoPackage := e.name.pkg == chanPackage || e.name.pkg == anyInterface
	disabled := e.pair != nil && c.listsPair(c.disable, e.pair.Name)
	return !e.optional && !inNoPackage && !disabled
}

const orOptional = "; if that is meant, say optional = true"

// missingPackage returns what is wrong with the package of e, or "".
func (e *entry) missingPackage(p Project) string {
	n := e.name
	if slices.ContainsFunc(p.Loaded(), n.inPackage) {
		return ""
	}
	// A single word can be both a standard package and the name of another, as "log" often is.
	elsewhere, short := p.MayLoad(n.pkg), !strings.Contains(n.pkg, "/")
	if elsewhere && !short {
		return ""
	}
	packages := p.Packages()
	paths := slices.Sorted(maps.Keys(packages))
	if slices.ContainsFunc(paths, n.inPackage) {
		return ""
	}
	// The path may lack its start, or be the package's name.
	meant := slices.DeleteFunc(slices.Clone(paths), func(full string) bool {
		return packages[full] != n.pkg && !strings.HasSuffix(withoutMajor(full), "/"+strings.TrimPrefix(n.pkg, "./"))
	})
	if len(meant) == 0 && elsewhere {
		return ""
	}
	if len(meant) == 0 {
		meant = likelyPaths(n.pkg, paths)
	}
	problem := fmt.Sprintf("%s matches nothing, since the project uses no package with the import path %q", n, n.pkg)
	if len(meant) == 0 {
		return problem + orOptional
	}
	var spellings []string
	for _, n.pkg = range meant[:min(len(meant), 3)] {
		spellings = append(spellings, fmt.Sprintf("%q", n))
	}
	return problem + "; did you mean " + strings.Join(spellings, " or ") + "?"
}

// likelyPaths returns those of paths that wrong may be a slip for.
func likelyPaths(wrong string, paths []string) []string {
	last := func(full string) string { return path.Base(withoutMajor(full)) }
	alike := slices.DeleteFunc(slices.Clone(paths), func(full string) bool { return last(full) != last(wrong) })
	if near := nearest(wrong, alike); near != "" {
		return []string{near}
	}
	if len(alike) > 0 {
		return alike
	}
	// The whole of two paths in one module would seem near whatever their ends.
	return slices.DeleteFunc(slices.Clone(paths), func(full string) bool {
		sameParent := path.Dir(wrong) == "." || path.Dir(full) == path.Dir(wrong)
		return !sameParent || nearest(last(wrong), []string{last(full)}) == ""
	})
}

// missingCall returns what is wrong with the C name of e, or "". A table may list a library's whole family of
// functions, so a name that is not called is no mistake in itself.
func (e *entry) missingCall(p Project) string {
	if e.matchesAny(p.LoadedCalls()) || e.matchesAny(p.Calls()) {
		return ""
	}
	// A call that the rule file knows is not the one that was meant.
	unknown := slices.DeleteFunc(slices.Clone(p.Calls()), func(fn string) bool {
		names := func(other *entry) bool { return other.matchesAny([]string{fn}) }
		return slices.ContainsFunc(e.book.byScope[cPackage], names)
	})
	hint := ""
	if near := nearest(e.name.fn, unknown); near != "" {
		hint = fmt.Sprintf("; did you mean %q?", cName(near))
	}
	switch {
	case e.name.isPattern(), e.leavesGap(p.Calls()):
	case !e.tableIsCalled(p.LoadedCalls()): // so its headers are out of sight
		if hint == "" {
			return ""
		}
	case p.Declares(e.name.fn):
		return ""
	}
	if hint == "" {
		hint = orOptional
	}
	return e.name.String() + " matches no call in the project" + hint
}

func (e *entry) matchesAny(calls []string) bool {
	return slices.ContainsFunc(calls, func(fn string) bool {
		xs, _ := e.name.matchABI(cName(fn))
		return xs != nil
	})
}

// isLive reports whether e is a Go function or among the calls.
func (e *entry) isLive(calls []string) bool { return e.name.pkg != cPackage || e.matchesAny(calls) }

func (e *entry) tableIsCalled(calls []string) bool {
	return slices.ContainsFunc(e.siblings(), func(other *entry) bool { return other.isLive(calls) })
}

// leavesGap reports whether e is the first name of a table that does nothing, or the first of the acquires or the
// releases of a pair that is left with none.
func (e *entry) leavesGap(calls []string) bool {
	part := e.siblings()
	if e.tableIsCalled(calls) {
		if e.pair == nil || e.pair.extends || e.op.role == Borrow {
			return false
		}
		part = slices.DeleteFunc(slices.Clone(part), func(other *entry) bool {
			return other.op.role == Borrow || (other.op.role == Release) != (e.op.role == Release)
		})
	}
	first := slices.IndexFunc(part, func(other *entry) bool { return !other.optional })
	return part[first] == e && !slices.ContainsFunc(part, func(other *entry) bool { return other.isLive(calls) })
}
