package handle_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"testing"

	"github.com/pairlint/pairlint/handle"
)

type closeFunc func() error

func (f closeFunc) Close() error { return f() }

type releaseFunc func(uintptr) error

func (f releaseFunc) Release(h uintptr) error { return f(h) }

// fill adds the handles 0 to n-1, in each of the three ways in turn.
func fill(s *handle.Scope, n int, release func(int) error) {
	for i := range n {
		switch i % 3 {
		case 0:
			s.AddRaw(releaseFunc(func(h uintptr) error { return release(int(h)) }), uintptr(i))
		case 1:
			s.Add(closeFunc(func() error { return release(i) }))
		default:
			s.Defer(func() error { return release(i) })
		}
	}
}

func countdown(n int) (order []int) {
	for i := range n {
		order = append(order, n-1-i)
	}
	return order
}

// outcome runs f on a goroutine, and says how it ended.
func outcome(f func()) string {
	done := make(chan string)
	go func() {
		how := "Goexit"
		defer func() {
			if recover() != nil {
				how = "panic"
			}
			done <- how
		}()
		f()
		how = "return"
	}()
	return <-done
}

var exits = map[string]func(){"return": func() {}, "panic": func() { panic("planted") }, "Goexit": runtime.Goexit}

func TestScopeReleasesLastToFirstOnEveryExit(t *testing.T) {
	handle.NoLeaks(t)
	for how, exit := range exits {
		for _, n := range []int{0, 1, 8, 9, 40} {
			var order []int
			got := outcome(func() {
				var s handle.Scope
				defer s.CloseInto(nil)
				fill(&s, n, func(i int) error { order = append(order, i); return io.EOF })
				exit()
			})
			if got != how || !slices.Equal(order, countdown(n)) {
				t.Errorf("%s with %d handles: ended by %s, released %v", how, n, got, order)
			}
		}
	}
}

func TestScopeGoesOnAfterAReleaseUnwinds(t *testing.T) {
	handle.NoLeaks(t)
	const n = 11
	for how, exit := range exits {
		for bad := range n {
			var order []int
			got := outcome(func() {
				var s handle.Scope
				defer s.CloseInto(nil)
				fill(&s, n, func(i int) error {
					if order = append(order, i); i == bad || i == bad/2 {
						exit()
					}
					return nil
				})
			})
			if got != how || !slices.Equal(order, countdown(n)) {
				t.Errorf("%s in release %d: ended by %s, released %v", how, bad, got, order)
			}
		}
	}
}

func TestScopeJoinsErrors(t *testing.T) {
	err := func() (err error) {
		var s handle.Scope
		defer s.CloseInto(&err)
		fill(&s, 3, func(i int) error { return fmt.Errorf("release %d: %w", i, io.ErrClosedPipe) })
		return io.EOF
	}()
	want := fmt.Sprintf("EOF\nrelease 2: %[1]v\nrelease 1: %[1]v\nrelease 0: %[1]v", io.ErrClosedPipe)
	if !errors.Is(err, io.EOF) || !errors.Is(err, io.ErrClosedPipe) || err.Error() != want {
		t.Errorf("got %q, want %q", err, want)
	}
}

func TestScopeMove(t *testing.T) {
	handle.NoLeaks(t)
	var order []int
	var s handle.Scope
	fill(&s, 12, func(i int) error { order = append(order, i); return nil })
	moved := s.Move()
	mustClose(t, &s)
	if len(order) != 0 {
		t.Errorf("the emptied Scope released %v", order)
	}
	mustClose(t, moved)
	mustClose(t, moved)
	if !slices.Equal(order, countdown(12)) {
		t.Errorf("released %v", order)
	}
}

func TestScopeReleaseMayAddAndClose(t *testing.T) {
	for _, n := range []int{2, 10} {
		var order []int
		var s handle.Scope
		fill(&s, n, func(i int) error { order = append(order, i); return nil })
		s.Defer(func() error {
			s.Defer(func() error { order = append(order, n); return nil })
			return s.Close()
		})
		mustClose(t, &s)
		if !slices.Equal(order, countdown(n+1)) {
			t.Errorf("released %v", order)
		}
	}
}

func TestScopeNils(t *testing.T) {
	mustClose(t, (*handle.Scope)(nil))
	var s handle.Scope
	s.Add(nil)
	s.Defer(nil)
	mustClose(t, &s)
	s.AddRaw(nil, 1)
	if err := s.Close(); err == nil {
		t.Error("a handle with no releaser was dropped silently")
	}
}

func TestScopeOfEightAllocatesNothing(t *testing.T) {
	c := new(counter)
	const runs = 100
	allocs := testing.AllocsPerRun(runs, func() {
		var err error
		var s handle.Scope
		defer s.CloseInto(&err)
		for i := range 4 {
			s.Add(c)
			s.AddRaw(c, uintptr(1000+i))
		}
	})
	if allocs != 0 || c.closes != 8*(runs+1) {
		t.Errorf("%v allocations a run, %d releases", allocs, c.closes)
	}
}
