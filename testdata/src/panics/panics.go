// Package panics holds code that can unwind while it owns something.
package panics

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"runtime"
	"sync"

	"fixtures/panics/check"
	"fixtures/pool"
)

// Table is a guarded map.
type Table struct {
	mu   sync.Mutex
	vals map[string]any
}

// Wrong: the explicit panic leaves the mutex locked.
func (t *Table) Register(k string, v any) {
	t.mu.Lock() // want panic-leak
	if _, dup := t.vals[k]; dup {
		panic("duplicate " + k)
	}
	t.vals[k] = v
	t.mu.Unlock()
}

// Right: unlocks before it panics.
func (t *Table) Remove(k string) {
	t.mu.Lock()
	if _, ok := t.vals[k]; !ok {
		t.mu.Unlock()
		panic("missing " + k)
	}
	delete(t.vals, k)
	t.mu.Unlock()
}

// Wrong: the caller's function can panic under the lock.
func (t *Table) Each(fn func(string)) {
	t.mu.Lock() // want panic-leak
	for k := range t.vals {
		fn(k)
	}
	t.mu.Unlock()
}

// Right: the caller's function runs only after the unlock.
func (t *Table) With(k string, fn func(any)) {
	t.mu.Lock()
	v := t.vals[k]
	t.mu.Unlock()
	fn(v)
}

// Wrong: the unchecked assertion can panic under the lock.
func (t *Table) Int(k string) int {
	t.mu.Lock() // want panic-leak
	n := t.vals[k].(int)
	t.mu.Unlock()
	return n
}

// Right: the comma-ok form and the type switch cannot panic.
func (t *Table) Text(k string) string {
	t.mu.Lock()
	s, ok := t.vals[k].(string)
	if !ok {
		switch v := t.vals[k].(type) {
		case fmt.Stringer:
			s = v.String()
		}
	}
	t.mu.Unlock()
	return s
}

// Wrong: Goexit ends the goroutine with the mutex locked.
func (t *Table) Step() {
	t.mu.Lock() // want panic-leak
	if len(t.vals) == 0 {
		runtime.Goexit()
	}
	clear(t.vals)
	t.mu.Unlock()
}

// Right: holds nothing; panics on empty input.
func head(p []byte) []byte {
	if len(p) == 0 {
		panic("no input")
	}
	return p[:1]
}

// Wrong: head panics on empty input while the buffer is live.
func First(p []byte) int {
	b := pool.NewBuffer(8) // want panic-leak
	n := b.Fill(head(p))
	b.Free()
	return n
}

// Wrong: check.Size reaches a panic three calls down in another package.
func Resize(path string, n int) error {
	f, err := os.Create(path) // want panic-leak
	if err != nil {
		return err
	}
	check.Size(n)
	err = f.Truncate(int64(n))
	f.Close()
	return err
}

// Right: check.TrySize recovers its own panic.
func Extend(path string, n int) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = check.TrySize(n); err == nil {
		err = f.Truncate(int64(n))
	}
	f.Close()
	return err
}

// Right: the call that can panic comes before the acquire.
func Sized(n int, p []byte) int {
	check.Size(n)
	b := pool.NewBuffer(n)
	n = b.Fill(p)
	b.Free()
	return n
}

// Wrong: MustCompile panics on a bad pattern while the file is open.
func Grep(path, pattern string) bool {
	f, err := os.Open(path) // want panic-leak
	if err != nil {
		return false
	}
	re := regexp.MustCompile(pattern)
	data, _ := io.ReadAll(f)
	f.Close()
	return re.Match(data)
}

// Right: indexing, an interface method and ordinary library calls do not count as panics.
func Label(w io.Writer, parts [][]byte, i int) {
	b := pool.NewBuffer(8)
	w.Write(parts[i])
	fmt.Fprintln(w, b.Fill(parts[i]))
	b.Free()
}

// Wrong: the recover stops the panic, but nothing frees the buffer.
func Guarded(p []byte) (err error) {
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("%v", r)
		}
	}()
	b := pool.NewBuffer(8) // want panic-leak
	b.Fill(head(p))
	b.Free()
	return nil
}

// Right: the recover branch frees on a panic and the caller owns the buffer otherwise.
func Build(p []byte) *pool.Buffer {
	b := pool.NewBuffer(8)
	defer func() {
		if r := recover(); r != nil {
			b.Free()
			panic(r)
		}
	}()
	b.Fill(head(p))
	return b
}

// Wrong: err is still nil while a panic from setup unwinds.
func Configure(path string, setup func(name string) error) (_ *os.File, err error) {
	f, err := os.Create(path) // want panic-leak
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if err = setup(path); err != nil {
		return nil, err
	}
	return f, nil
}

// Right: either panics holding nothing or hands the file to the caller.
func mustOpen(path string) *os.File {
	f, err := os.Open(path)
	if err != nil {
		panic(err)
	}
	return f
}

// Wrong: the second open can panic before the first is deferred.
func Both(w io.Writer, a, b string) {
	x := mustOpen(a) // want panic-leak
	y := mustOpen(b)
	defer x.Close()
	defer y.Close()
	io.Copy(w, io.MultiReader(x, y))
}

// Right: a panic in the later defer does not stop the earlier one from running.
func Report(p []byte, after func()) int {
	b := pool.NewBuffer(8)
	defer b.Free()
	defer after()
	return b.Fill(p)
}

// Wrong: within one deferred closure, a panic in after skips the free.
func Notify(p []byte, after func()) int {
	b := pool.NewBuffer(8) // want panic-leak
	defer func() {
		after()
		b.Free()
	}()
	return b.Fill(p)
}
