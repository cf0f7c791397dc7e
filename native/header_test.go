//go:build (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/native"
)

func addrOf(t *testing.T, table *native.Table) native.Arg {
	t.Helper()
	addr, err := table.Addr()
	if err != nil {
		t.Fatal(err)
	}
	return native.Raw(addr)
}

func TestGoAndCFindTheSameEntries(t *testing.T) {
	c, table := bind(t, "reader.c"), newTable(t)
	const eight, nine = "i:iiiiii", "i:iiiiiii"
	// The entries are never called, so their addresses are their numbers.
	for i, e := range []struct {
		sig   native.Signature
		flags native.Flags
	}{
		{"i:i", native.MayBlock | native.LockedThread}, {"i:i", native.Status}, {eight, native.Status},
		{nine, native.MayBlock}, {nine, native.User << 23}, {nine + "i", 0},
	} {
		f, err := table.Add("entry", uintptr(i+1), e.sig, e.flags)
		if err != nil {
			t.Fatal(err)
		}
		inC := native.GoString(c.call("signature_at", "s:pQ", addrOf(t, table), native.Int(i)).Raw())
		if inC != string(e.sig) || f.Signature() != e.sig || f.Flags() != e.flags || f.Name() != "entry" {
			t.Errorf("entry %d is %q in C, and %q with flags %#x in Go", i, inC, f.Signature(), f.Flags())
		}
	}
	for _, q := range []struct {
		sig        native.Signature
		want, mask native.Flags
		entry      uintptr
	}{
		{"i:i", 0, 0, 1}, {"i:i", 0, native.MayBlock, 2}, {"i:i", native.LockedThread, native.LockedThread, 1},
		{"i:i", 0, native.MayBlock | native.Status, 0}, {"i:", 0, 0, 0}, {eight, 0, 0, 3},
		{nine, 0, 0, 4}, {nine, native.User << 23, native.User << 23, 5}, {nine + "i", 0, 0, 6}, {nine + "q", 0, 0, 0},
	} {
		var inGo uintptr
		if f, err := table.Lookup(newKey(t, q.sig, q.want, q.mask)); !errors.Is(err, native.ErrNotFound) {
			inGo = f.Addr()
		}
		inC := c.call("find", "Q:psQQ", addrOf(t, table), native.String(string(q.sig)), native.Int(q.want), native.Int(q.mask)).Raw()
		if inGo != q.entry || inC != q.entry {
			t.Errorf("%+v: Go found %d, and C %d", q, inGo, inC)
		}
	}
	wantError(t, "zero Key", failure(table.Lookup(native.Key{})), native.ErrNotFound)
}

func TestHeaderAgreesWithGo(t *testing.T) {
	c := bind(t, "reader.c")
	const version = native.Version << 56
	for i, want := range []native.Flags{24, native.LockedThread, native.MayBlock, native.Status, native.User, version} {
		if got := c.call("constant", "Q:i", native.Int(i)).Uint(); got != uint64(want) {
			t.Errorf("constant %d is %#x, want %#x", i, got, want)
		}
	}
	for flags, want := range map[uint64]bool{version: true, 2 * version: false, 0: false, version | 1<<8: false} {
		if got := c.call("finds_entry_with", "i:Q", native.Int(flags)).Bool(); got != want {
			t.Errorf("an entry with flags %#x matches: %v", flags, got)
		}
	}
	if !strings.Contains(native.Header, "pl_lookup") {
		t.Error("Header is not native.h")
	}
}

func TestCThreadsCallEntriesWhileGoAddsThem(t *testing.T) {
	c := bind(t, "reader.c")
	growing := binding{t, c.lib, newTable(t)}
	growing.load("halve_slowly", "i:d&f", native.MayBlock)
	growing.load("halve_quickly", "i:d&f", 0)

	const rounds = 300
	if errno := c.call("start", "i:pQ", addrOf(t, growing.table), native.Int(rounds)).Int(); errno != 0 {
		t.Fatalf("pthread_create: error %d", errno)
	}
	for round := range native.Flags(rounds) {
		growing.load("sum7", "q:qqqqqqq", round*native.User)
		if round%5 == 0 { // Keeps Go from finishing before C has begun.
			c.call("await", "v:Q", native.Int(round+1))
		}
	}
	if line := c.call("finish", "i:").Int(); line != 0 {
		t.Errorf("the check at reader.c:%d failed", line)
	}
}
