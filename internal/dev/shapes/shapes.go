// Package shapes generates code that grows in the ways that make a
// path-sensitive analysis slow.
//
// Each shape is a module that imports nothing. Its function Leaky loses one
// handle, and its twin Sound loses none. In both, the part that grows decides
// what becomes of a handle, so an analysis cannot be right by skipping it.
package shapes

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Shape is one way for code to grow.
type Shape struct {
	Name string
	Unit string // what the size counts
	Full int    // the size that the analysis is held to

	// twin writes the body of Leaky or of Sound.
	twin func(f *file, n int, leaky bool)
	// shared, if not nil, adds what both twins call.
	shared func(m module, n int)
	// imports, if not nil, names a package that the twins use in place of res.
	imports func(n int) string
}

// All lists the shapes.
var All = []Shape{
	{Name: "branches", Unit: "correlated branches in one function", Full: 2000, twin: branches},
	{Name: "defers", Unit: "defers", Full: 400, twin: defers},
	{Name: "handles", Unit: "optional handles", Full: 200, twin: optionalHandles},
	{Name: "aliases", Unit: "optional aliases of one handle", Full: 40, twin: optionalAliases},
	{Name: "optional-defers", Unit: "optional defers of one handle", Full: 40, twin: optionalDefers},
	{Name: "flags", Unit: "unrelated flags around a deciding one", Full: 40, twin: decidingFlag},
	{Name: "switch", Unit: "cases of a switch in a loop", Full: 2000, twin: switchInLoop},
	{Name: "wrappers", Unit: "wrappers in a chain", Full: 3000, twin: callWrappers, shared: wrappers},
	{Name: "recursion", Unit: "mutually recursive functions", Full: 1000, twin: callRecursion, shared: recursion},
	{Name: "packages", Unit: "packages in a chain", Full: 1000, twin: callPackages, shared: packages, imports: layer},
}

// Select returns the shapes with the given names, or all of them for none.
func Select(names []string) ([]Shape, error) {
	if len(names) == 0 {
		return All, nil
	}
	var chosen []Shape
	for _, name := range names {
		i := slices.IndexFunc(All, func(s Shape) bool { return s.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("no shape is named %q", name)
		}
		chosen = append(chosen, All[i])
	}
	return chosen, nil
}

// A Leak is the acquire of the handle that Leaky loses.
type Leak struct {
	File string // from the root of the module
	Line int
}

func (l Leak) String() string { return fmt.Sprintf("%s:%d", l.File, l.Line) }

// Write creates the module at size n in dir, which must not hold another one.
func (s Shape) Write(dir string, n int) (Leak, error) {
	if n < 2 {
		return Leak{}, errors.New("a shape has a size of at least 2")
	}
	m := module{}
	m.create("go.mod").line("module %s\n\ngo 1.24", modulePath)
	m.create("res/res.go").WriteString(resSource)
	if s.shared != nil {
		s.shared(m, n)
	}
	leaky := s.addTwin(m, "Leaky", n, true)
	s.addTwin(m, "Sound", n, false)

	before, _, _ := strings.Cut(leaky.String(), leakMark)
	return Leak{"leaky.go", 1 + strings.Count(before, "\n")}, m.write(dir)
}

func (s Shape) addTwin(m module, name string, n int, leaky bool) *file {
	imported := "res"
	if s.imports != nil {
		imported = s.imports(n)
	}
	f := m.source(strings.ToLower(name)+".go", "shape", imported)
	f.line("func %s() error {", name)
	s.twin(f, n, leaky)
	f.line("}")
	return f
}

const modulePath = "example.com/shape"

// A module maps the slash-separated names of files to their text.
type module map[string]*file

func (m module) create(name string) *file {
	m[name] = new(file)
	return m[name]
}

// source starts a Go file that imports packages of the module.
func (m module) source(name, pkg string, imports ...string) *file {
	f := m.create(name)
	f.line("package %s\n", pkg)
	for _, path := range imports {
		f.line("import %q\n", modulePath+"/"+path)
	}
	return f
}

func (m module) write(dir string) error {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(m[name].String()), 0o666); err != nil {
			return err
		}
	}
	return nil
}

type file struct{ strings.Builder }

func (f *file) line(format string, args ...any) { fmt.Fprintf(f, format+"\n", args...) }

const leakMark = " // the planted leak"

// mark returns the comment for an acquire, which is empty unless it leaks.
func mark(leaks bool) string {
	if leaks {
		return leakMark
	}
	return ""
}
