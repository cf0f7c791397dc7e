package shapes

import (
	"fmt"
	"strings"
)

// The shapes in this file lengthen the calls between an acquire and its release.

// openUseClose writes a twin that needs to know what each of three functions
// does: the first acquires, the second borrows and the third releases.
func openUseClose(f *file, leaky bool, open, use, release string) {
	f.line("\th, err := %s()%s", open, mark(leaky))
	f.line("\tif err != nil {\n\t\treturn err\n\t}")
	f.line("\tif err := %s(h); err != nil {", use)
	if !leaky {
		f.line("\t\t%s(h)", release)
	}
	f.line("\t\treturn err\n\t}\n\t%s(h)\n\treturn nil", release)
}

// wrap writes the three functions of openUseClose, each around the one below it.
// In the names, a star stands for Open, Use or Close.
func wrap(f *file, name, below string) {
	named := func(pattern, verb string) string { return strings.Replace(pattern, "*", verb, 1) }
	f.line("func %s() (*res.Handle, error) {\n\th, err := %s()", named(name, "Open"), named(below, "Open"))
	f.line("\tif err != nil {\n\t\treturn nil, err\n\t}\n\treturn h, nil\n}\n")
	f.line("func %s(h *res.Handle) error { return %s(h) }\n", named(name, "Use"), named(below, "Use"))
	f.line("func %s(h *res.Handle) { %s(h) }\n", named(name, "Close"), named(below, "Close"))
}

// innermost writes the three functions that call package res.
func innermost(f *file, suffix string) {
	f.line("func Open%s() (*res.Handle, error) { return res.Open() }\n", suffix)
	f.line("func Use%s(h *res.Handle) error { return h.Use() }\n", suffix)
	f.line("func Close%s(h *res.Handle) { h.Close() }\n", suffix)
}

// wrappers passes a handle up through n functions, and down through n more to
// use it and n more to release it. Callers come before their callees.
func wrappers(m module, n int) {
	f := m.source("wrappers.go", "shape", "res")
	for i := n; i > 1; i-- {
		wrap(f, fmt.Sprint("*", i), fmt.Sprint("*", i-1))
	}
	innermost(f, "1")
}

func callWrappers(f *file, n int, leaky bool) {
	f.line("\tres.Note(0)")
	openUseClose(f, leaky, fmt.Sprint("Open", n), fmt.Sprint("Use", n), fmt.Sprint("Close", n))
}

// recursion writes two cycles of n functions that pass a handle on, to the next
// function or to an earlier one. Only the last can end the recursion, and it
// uses the handle in one cycle and releases it in the other.
func recursion(m module, n int) {
	f := m.source("recursion.go", "shape", "res")
	for _, cycle := range []struct{ name, end string }{{"use", "return h.Use()"}, {"release", "h.Close()\n\treturn nil"}} {
		for i := range n {
			f.line("func %s%d(h *res.Handle) error {", cycle.name, i)
			f.line("\tif res.Next()%%%d == 0 {\n\t\treturn %s%d(h)\n\t}", n, cycle.name, i/2)
			if i < n-1 {
				f.line("\treturn %s%d(h)\n}\n", cycle.name, i+1)
			} else {
				f.line("\t%s\n}\n", cycle.end)
			}
		}
	}
}

func callRecursion(f *file, _ int, leaky bool) {
	openUseClose(f, leaky, "res.Open", "use0", "release0")
}

// layer names the ith package of the chain, from 1.
func layer(i int) string { return fmt.Sprintf("p%04d", i) }

// packages is the chain of wrappers with each link in a package of its own.
func packages(m module, n int) {
	innermost(m.source(layer(1)+"/p.go", layer(1), "res"), "")
	for i := 2; i <= n; i++ {
		wrap(m.source(layer(i)+"/p.go", layer(i), layer(i-1), "res"), "*", layer(i-1)+".*")
	}
}

func callPackages(f *file, n int, leaky bool) {
	openUseClose(f, leaky, layer(n)+".Open", layer(n)+".Use", layer(n)+".Close")
}
