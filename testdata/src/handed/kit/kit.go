// Package kit takes over handles through options and lists of interfaces.
package kit

import (
	"io"
	"os"
)

type config struct{ in, out *os.File }

// An Option configures a [Server].
type Option interface{ apply(*config) }

type optionFunc func(*config)

func (f optionFunc) apply(c *config) { f(c) }

// WithInput gives the server a file.
func WithInput(f *os.File) Option { return optionFunc(func(c *config) { c.in = f }) }

type outputOption struct{ f *os.File }

func (o outputOption) apply(c *config) { c.out = o.f }

// WithOutput gives the server another.
func WithOutput(f *os.File) Option { return outputOption{f} }

// A Server owns the files of its options.
type Server struct{ config config }

// New applies the options.
func New(options ...Option) *Server {
	s := new(Server)
	for _, o := range options {
		o.apply(&s.config)
	}
	return s
}

// Close closes the files.
func (s *Server) Close() {
	s.config.in.Close()
	s.config.out.Close()
}

type counter struct{ r io.Reader }

func (c counter) Read(p []byte) (int, error) { return c.r.Read(p) }

// Counted has one method too, which only reads.
func Counted(r io.Reader) io.Reader { return counter{r} }

// A Region is released by a method that no rule names.
type Region interface{ Unmap() error }

// A Span owns its regions.
type Span struct{ regions []Region }

// NewSpan takes the regions.
func NewSpan(regions []Region) *Span { return &Span{regions} }

// Close unmaps them.
func (s *Span) Close() {
	for _, r := range s.regions {
		r.Unmap()
	}
}

// Map holds two functions in the one that it returns.
func Map(each func(yield func(int) bool), f func(int) int) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		for v := range each {
			if !yield(f(v)) {
				return
			}
		}
	}
}
