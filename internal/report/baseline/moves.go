package baseline

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Where a function has gone is read from the files on disk, not from the findings.
// So a driver that sees one package at a time gets the same answer as the command,
// and the entries of a build that is not running follow their functions too.

// nowhere is the home of a function that has been deleted.
var nowhere place

// A tree reads the files around a baseline, each at most once. Its file names are those of entries.
type tree struct {
	*Baseline
	missing   map[string]bool
	functions map[string]functions
	dirs      map[string][]string            // the Go files of each
	namesakes map[string]map[string][]string // by the top of a walk, the Go files with each base name
}

func newTree(b *Baseline) *tree {
	return &tree{b, map[string]bool{}, map[string]functions{}, map[string][]string{}, map[string]map[string][]string{}}
}

func (t *tree) path(file string) string {
	if file = filepath.FromSlash(file); filepath.IsAbs(file) { // on another volume
		return file
	}
	return filepath.Join(filepath.Dir(t.Path), file)
}

func (t *tree) lacks(file string) bool {
	missing, known := t.missing[file]
	if !known {
		_, err := os.Stat(t.path(file))
		missing = errors.Is(err, fs.ErrNotExist)
		t.missing[file] = missing
	}
	return missing
}

func (t *tree) functionsOf(file string) functions {
	if _, known := t.functions[file]; !known {
		t.functions[file] = readFunctions(t.path(file))
	}
	return t.functions[file]
}

// body returns the hash of the function at p, or "" if none is known to be there.
func (t *tree) body(p place) string { return t.functionsOf(p.File)[p.Func] }

// mayHaveMoved returns the places that could be the old ones of findings with no
// entry. It spares a run the reading of files that have nothing to do with it.
func (b *Baseline) mayHaveMoved(s *sighting) []place {
	type clue struct{ dirOrBase, subject string }
	clues := map[clue]bool{}
	for t := range s.byTopic {
		if len(b.records[t.place]) == 0 {
			clues[clue{path.Dir(t.File), t.subject}], clues[clue{path.Base(t.File), t.subject}] = true, true
		}
	}
	if len(clues) == 0 {
		return nil
	}
	var places []place
	for p, records := range b.records {
		isClue := func(r record) bool {
			return clues[clue{path.Dir(p.File), r.subject}] || clues[clue{path.Base(p.File), r.subject}]
		}
		if !s.places[p] && slices.ContainsFunc(records, isClue) {
			places = append(places, p)
		}
	}
	return places
}

// home returns where the function that was at p is. While its file still declares
// it, any other is a copy. Under another name or in another directory it is known
// only by its code, and only if no second function has the same.
func (t *tree) home(p place, s *sighting) place {
	if !t.lacks(p.File) && (t.functionsOf(p.File) == nil || t.body(p) != "") {
		return p
	}
	sameCode := func(q place) bool { return t.body(q) == t.bodies[p] }
	isSeen := func(q place) bool { return s.places[q] }

	// Files for different systems can each declare the name.
	siblings := t.goFiles(path.Dir(p.File))
	named := t.unclaimed(siblings, p.Func)
	if named = prefer(prefer(named, sameCode), isSeen); len(named) == 1 {
		return named[0]
	}
	if t.bodies[p] == "" {
		return nowhere
	}
	var copies []place
	for _, file := range siblings {
		for name := range t.functionsOf(file) {
			copies = append(copies, t.unclaimed([]string{file}, name)...)
		}
	}
	if copies = only(copies, sameCode); len(copies) == 0 {
		copies = only(t.unclaimed(t.filesNamedAs(p.File), p.Func), sameCode)
	}
	sameFolder := func(q place) bool { return path.Base(path.Dir(q.File)) == path.Base(path.Dir(p.File)) }
	if copies = prefer(copies, sameFolder); len(copies) == 1 {
		return copies[0]
	}
	return nowhere
}

// unclaimed returns the functions of that name in files that have no entries of their own.
func (t *tree) unclaimed(files []string, name string) []place {
	var places []place
	for _, file := range files {
		if q := (place{file, name}); t.body(q) != "" && len(t.records[q]) == 0 {
			places = append(places, q)
		}
	}
	return places
}

func only(places []place, wanted func(place) bool) []place {
	return slices.DeleteFunc(slices.Clone(places), func(p place) bool { return !wanted(p) })
}

func prefer(places []place, wanted func(place) bool) []place {
	if some := only(places, wanted); len(some) > 0 {
		return some
	}
	return places
}

func (t *tree) goFiles(dir string) []string {
	if _, known := t.dirs[dir]; !known {
		entries, _ := os.ReadDir(t.path(dir)) // one that is gone has no files
		t.dirs[dir] = nil
		for _, e := range entries {
			if isGoFile(e) {
				t.dirs[dir] = append(t.dirs[dir], path.Join(dir, e.Name()))
			}
		}
	}
	return t.dirs[dir]
}

// filesNamedAs returns the files with the base name of file, below the directory
// that holds both it and the baseline.
func (t *tree) filesNamedAs(file string) []string {
	top := "."
	for rest := file; strings.HasPrefix(rest, "../"); rest = rest[len("../"):] {
		top = path.Join(top, "..")
	}
	if t.namesakes[top] == nil {
		t.namesakes[top] = map[string][]string{}
		// What cannot be read holds no function to follow, so the walk has no error.
		_ = fs.WalkDir(os.DirFS(t.path(top)), ".", func(name string, e fs.DirEntry, err error) error {
			switch {
			case err != nil, name == ".":
			case e.IsDir() && (isHidden(e) || slices.Contains([]string{"vendor", "testdata", "node_modules"}, e.Name())):
				return fs.SkipDir
			case isGoFile(e):
				found := t.name(t.path(path.Join(top, name)))
				t.namesakes[top][e.Name()] = append(t.namesakes[top][e.Name()], found)
			}
			return nil
		})
	}
	return t.namesakes[top][path.Base(file)]
}

func isGoFile(e fs.DirEntry) bool {
	return !e.IsDir() && !isHidden(e) && strings.HasSuffix(e.Name(), ".go")
}

// isHidden reports whether the go command passes over a name.
func isHidden(e fs.DirEntry) bool { return e.Name()[0] == '.' || e.Name()[0] == '_' }
