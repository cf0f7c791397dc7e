//go:build (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"io"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/pairlint/pairlint/native"
)

// compile builds a C file of testdata as a shared library, and returns its path.
func compile(t testing.TB, source string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), source+".so")
	cc := exec.Command("gcc", "-std=c99", "-O2", "-Wall", "-Wextra", "-Werror", "-pedantic",
		"-shared", "-fPIC", "-pthread", "-I.", "-o", path, filepath.Join("testdata", source))
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cc, err, out)
	}
	return path
}

func mustClose(t testing.TB, c io.Closer) {
	t.Helper()
	if err := c.Close(); err != nil {
		t.Error(err)
	}
}

func open(t testing.TB, path string) *native.Library {
	t.Helper()
	lib, err := native.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mustClose(t, lib) })
	return lib
}

func newTable(t testing.TB) *native.Table {
	t.Helper()
	table, err := native.NewTable()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { mustClose(t, table) })
	return table
}

func newKey(t testing.TB, sig native.Signature, want, mask native.Flags) native.Key {
	t.Helper()
	key, err := native.NewKey(sig, want, mask)
	if err != nil {
		t.Fatal(err)
	}
	return key
}

// A binding is a table that loads from one library.
type binding struct {
	t     testing.TB
	lib   *native.Library
	table *native.Table
}

func bind(t testing.TB, source string) binding {
	t.Helper()
	return binding{t, open(t, compile(t, source)), newTable(t)}
}

func (b binding) load(symbol string, sig native.Signature, flags native.Flags) *native.Func {
	b.t.Helper()
	f, err := b.table.Load(b.lib, symbol, sig, flags)
	if err != nil {
		b.t.Fatal(err)
	}
	return f
}

func (b binding) call(symbol string, sig native.Signature, args ...native.Arg) native.Value {
	b.t.Helper()
	v, err := b.load(symbol, sig, 0).Call(args...)
	if err != nil {
		b.t.Fatal(err)
	}
	return v
}
