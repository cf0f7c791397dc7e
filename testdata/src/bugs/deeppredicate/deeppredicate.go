// Package deeppredicate: every explicit exit unlocks by hand, but a predicate three calls down can panic.
package deeppredicate

import "sync"

type Predicate struct{ Fn func(any) bool }

func (p Predicate) accepts(v any) bool { return p.Fn(v) }

type Route struct {
	Name  string
	Guard []any
	spent bool
	hits  int
}

func (r *Route) mismatches(args []any) int {
	n := 0
	for i, g := range r.Guard {
		if p, ok := g.(Predicate); ok && (i >= len(args) || !p.accepts(args[i])) {
			n++
		}
	}
	return n
}

type Stub struct {
	mu     sync.Mutex
	Routes []*Route
}

func (s *Stub) pick(name string, args []any) *Route {
	for _, r := range s.Routes {
		if r.Name == name && r.mismatches(args) == 0 {
			return r
		}
	}
	return nil
}

func abort(why string) { panic(why) }

func (s *Stub) Invoke(name string, args ...any) *Route {
	s.mu.Lock() // want panic-leak
	r := s.pick(name, args)
	if r == nil || r.spent {
		if r != nil {
			s.mu.Unlock()
			abort("route used up")
		}
		s.mu.Unlock()
		abort("no route")
	}
	r.hits++
	s.mu.Unlock()
	return r
}

func (s *Stub) Dispatch(name string, args ...any) *Route {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := s.pick(name, args)
	if r == nil || r.spent {
		if r != nil {
			abort("route used up")
		}
		abort("no route")
	}
	r.hits++
	return r
}
