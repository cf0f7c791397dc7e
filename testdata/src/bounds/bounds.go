// Package bounds has code at and past the bounds of the analysis. Past one, nothing is reported or released.
package bounds

import (
	"os"
	"sync"
	"syscall"
)

func run(g func()) { g() }

func NestedLiterals(path string) {
	f, err := os.Open(path) // assumes runs-later
	if err != nil {
		return
	}
	g0 := func() { f.Close() }
	g1 := func() { g0() }
	g2 := func() { g1() }
	g3 := func() { g2() }
	run(g3)
}

func closeAll(a, b, c, d, e, f, g, h, i *os.File) {
	for _, file := range []*os.File{a, b, c, d, e, f, g, h, i} {
		file.Close()
	}
}

func NinthOfNine(path string) {
	if f, err := os.Open(path); err == nil {
		closeAll(nil, nil, nil, nil, nil, nil, nil, nil, f)
	}
}

type node struct {
	next *node
	file *os.File
}

func closeThird(n *node) { n.next.next.file.Close() }

func DownAList(path string) {
	if f, err := os.Open(path); err == nil { // undecided
		closeThird(&node{next: &node{next: &node{file: f}}})
	}
}

type (
	keep struct{}
	drop struct{}
)

func OtherType(path string) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return
	}
	var how any = keep{}
	if how == any(drop{}) {
		f.Close()
	}
}

func OtherLength(paths []string, marks *[3]bool) {
	var files []*os.File
	for _, path := range paths {
		if f, err := os.Open(path); err == nil { // assumes every-element
			files = append(files, f)
		}
	}
	for i := range marks {
		files[i].Close()
	}
}

func Relock(mu *sync.Mutex) {
	mu.Unlock()
	mu.Lock() // assumes caller-releases
}

// closeHook is replaced in tests.
var closeHook = syscall.Close

type socket struct{ fd int }

func closeNumber(fd int) error { return closeHook(fd) }

func (s *socket) shut() error { return closeNumber(s.fd) }

func ThroughAHook(old int) {
	fd, err := syscall.Dup(old) // undecided
	if err != nil {
		return
	}
	s := &socket{fd}
	s.shut()
}
