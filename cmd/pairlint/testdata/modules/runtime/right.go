// Package user uses the runtime packages from another module, with no rule file.
package user

import (
	"io"
	"os"

	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

type Pair struct {
	in, out *os.File
	owned   *handle.Scope
}

func OpenPair(in, out string, check func(*os.File) error) (_ *Pair, err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	p := new(Pair)
	if p.in, err = os.Open(in); err != nil {
		return nil, err
	}
	s.Add(p.in)
	if err := check(p.in); err != nil {
		return nil, err
	}
	if p.out, err = os.Create(out); err != nil {
		return nil, err
	}
	s.Defer(p.out.Close)
	p.owned = s.Move()
	return p, nil
}

func (p *Pair) Close() error { return p.owned.Close() }

func (p *Pair) Attach(c io.Closer) { p.owned.Add(c) }

func UsePair() error {
	p, err := OpenPair("a", "b", func(*os.File) error { return nil })
	if err != nil {
		return err
	}
	p.Attach(handle.New(1, nil))
	return p.Close()
}

func openInto(s *handle.Scope, path string) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	s.Add(f)
	return f, nil
}

func ReadAll(paths []string) (err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	for _, path := range paths {
		f, err := openInto(&s, path)
		if err != nil {
			return err
		}
		if _, err := io.ReadAll(f); err != nil {
			return err
		}
	}
	return nil
}

func ScopeUsedTwice(a, b io.Closer) error {
	var s handle.Scope
	s.Add(a)
	s.Close()
	s.Add(b)
	return s.Close()
}

func EmptyScope(c io.Closer, add bool) error {
	s := new(handle.Scope)
	if add {
		s.Add(c)
	}
	return s.Close()
}

func NestedScopes(c io.Closer) (err error) {
	var outer, inner handle.Scope
	defer outer.CloseInto(&err)
	defer inner.CloseInto(&err)
	inner.Add(c)
	outer.Add(inner.Move())
	return nil
}

type Cache struct{ owned handle.Scope }

func NewCache(c io.Closer) *Cache {
	cache := new(Cache)
	cache.owned.Add(c)
	return cache
}

func (c *Cache) Close() error { return c.owned.Close() }

func Share(path string, workers chan<- *handle.Ref[*os.File]) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	r := handle.New(f, (*os.File).Close)
	defer r.Close()
	for range 3 {
		clone, err := r.Clone()
		if err != nil {
			return err
		}
		workers <- clone
	}
	return r.Use((*os.File).Sync)
}

func CloneOutlivesOriginal() (int, error) {
	r := handle.New(1, nil)
	clone, err := r.Clone()
	r.Close()
	r.Close()
	if err != nil {
		return 0, err
	}
	defer clone.Close()
	return clone.Get()
}

func WeakOutlivesRef() error {
	r := handle.New(1, nil)
	w, err := r.Downgrade()
	r.Close()
	if err != nil {
		return err
	}
	again, err := w.Upgrade()
	if err != nil {
		return err
	}
	return again.Close()
}

func RefInScope() (_ int, err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	r := handle.New(1, nil)
	s.Add(r)
	return r.Get()
}

func Cosine(x float64) (_ float64, err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	lib, err := native.Open("libm.so.6")
	if err != nil {
		return 0, err
	}
	defer lib.Close()
	table, err := native.NewTable()
	if err != nil {
		return 0, err
	}
	s.Add(table)
	cos, err := table.Load(lib, "cos", "d:d", 0)
	if err != nil {
		return 0, err
	}
	v, err := cos.Call(native.Float(x))
	return v.Float(), err
}

type Socket struct{ ticket *handle.Ticket }

func NewSocket() *Socket { return &Socket{handle.Enter("socket")} }

func (s *Socket) Close() { s.ticket.End() }

func TrackForGood() { handle.Track(nil) }

func (c *Cache) Load(path string, check func(*os.File) error) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	c.owned.Add(f)
	return check(f)
}
