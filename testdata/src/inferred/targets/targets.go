// Package targets calls through interfaces, fields and results whose targets are all in the package.
package targets

import (
	"io"
	"os"
)

type visitor interface{ visit(*os.File) error }

type sizer struct{ size int64 }

func (s *sizer) visit(f *os.File) error {
	info, err := f.Stat()
	if err == nil {
		s.size = info.Size()
	}
	return err
}

type namer struct{ name string }

func (n *namer) visit(f *os.File) error {
	n.name = f.Name()
	return nil
}

var visitors = map[string]visitor{}

func init() { visitors["size"], visitors["name"] = new(sizer), new(namer) }

// Wrong: no visitor takes the file.
func Visit(kind, path string) error {
	f, err := os.Open(path) // want leak
	if err != nil {
		return err
	}
	return visitors[kind].visit(f)
}

// Visitor can be supplied from outside, and may take the file.
type Visitor interface{ Visit(*os.File) error }

func VisitWith(v Visitor, path string) error {
	f, err := os.Open(path) // undecided
	if err != nil {
		return err
	}
	return v.Visit(f)
}

type Loader struct {
	fetch func(string) (*os.File, error)
	drop  func(*os.File)
}

func newLoader(drop func(*os.File)) *Loader { return &Loader{fetch: os.Open, drop: drop} }

func NewLoader() *Loader { return newLoader(func(f *os.File) { f.Close() }) }

// Wrong: the field is always os.Open.
func (l *Loader) Name(path string) string {
	f, err := l.fetch(path) // want leak
	if err != nil {
		return ""
	}
	return f.Name()
}

// Right: the stored callback closes it.
func (l *Loader) Touch(path string) {
	if f, err := l.fetch(path); err == nil { // released
		l.drop(f)
	}
}

// Checker is exported, but this one's type is known.
type Checker interface{ Check(*os.File) error }

type seeker struct{}

func (*seeker) Check(f *os.File) error {
	_, err := f.Seek(0, io.SeekStart)
	return err
}

func NewChecker() Checker { return new(seeker) }

// Wrong: a seeker only borrows.
func Check(path string) error {
	f, err := os.Open(path) // want leak
	if err != nil {
		return err
	}
	return NewChecker().Check(f)
}
