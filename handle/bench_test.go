package handle_test

import (
	"errors"
	"sync/atomic"
	"testing"

	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/internal/dev/sidebyside"
)

// A counter is the cheapest owner there can be: its release is one call.
type counter struct{ closes int }

//go:noinline
func (c *counter) Close() error {
	c.closes++
	return nil
}

func (c *counter) Release(uintptr) error { return c.Close() }

//go:noinline
func scopeOfFour(c *[4]counter) (err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	s.Add(&c[0])
	s.Add(&c[1])
	s.Add(&c[2])
	s.Add(&c[3])
	return nil
}

// joiningDefers does what scopeOfFour does.
//
//go:noinline
func joiningDefers(c *[4]counter) (err error) {
	defer func() { err = errors.Join(err, c[0].Close()) }()
	defer func() { err = errors.Join(err, c[1].Close()) }()
	defer func() { err = errors.Join(err, c[2].Close()) }()
	defer func() { err = errors.Join(err, c[3].Close()) }()
	return nil
}

//go:noinline
//nolint:errcheck // It measures the defers that drop their errors.
func bareDefers(c *[4]counter) error {
	defer c[0].Close()
	defer c[1].Close()
	defer c[2].Close()
	defer c[3].Close()
	return nil
}

func BenchmarkScope(b *testing.B) {
	counters := new([4]counter)
	contender := func(name string, f func(*[4]counter) error) sidebyside.Contender {
		return sidebyside.Contender{Name: name, Run: func(n int) {
			for range n {
				if err := f(counters); err != nil {
					b.Fatal(err)
				}
			}
		}}
	}
	sidebyside.Compare(b, 20000,
		contender("scope", scopeOfFour), contender("joining-defers", joiningDefers), contender("bare-defers", bareDefers))
}

// BenchmarkRef measures a clone that is closed by the function that made it, and
// one that is stored, and so allocated.
func BenchmarkRef(b *testing.B) {
	ref := handle.New(1, nil)
	defer mustClose(b, ref)
	count := new(atomic.Int64)
	atomics := sidebyside.Contender{Name: "atomics", Run: func(n int) {
		for range n {
			count.Add(1)
			if count.Add(-1) != 0 {
				b.Fatal("unbalanced")
			}
		}
	}}
	b.Run("local", func(b *testing.B) {
		sidebyside.Compare(b, 20000, sidebyside.Contender{Name: "ref", Run: func(n int) {
			for range n {
				clone, err := ref.Clone()
				if err != nil || clone.Close() != nil {
					b.Fatal("Clone or Close failed")
				}
			}
		}}, atomics)
	})
	b.Run("stored", func(b *testing.B) {
		sidebyside.Compare(b, 20000, sidebyside.Contender{Name: "ref", Run: func(n int) {
			for range n {
				clone, err := ref.Clone()
				stored = clone
				if err != nil || clone.Close() != nil {
					b.Fatal("Clone or Close failed")
				}
			}
		}}, atomics)
	})
}

var stored *handle.Ref[int]
