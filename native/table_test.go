//go:build (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"errors"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

func failure[T any](_ T, err error) error { return err }

func wantError(t *testing.T, what string, got, want error) {
	t.Helper()
	if !errors.Is(got, want) {
		t.Errorf("%s: got error %v, want %v", what, got, want)
	}
}

func TestBadInput(t *testing.T) {
	handle.NoLeaks(t)
	b := bind(t, "calls.c")
	wantError(t, "missing symbol", failure(b.table.Load(b.lib, "absent", "v:", 0)), native.ErrNotFound)
	wantError(t, "NUL in a symbol", failure(b.table.Load(b.lib, "echo\x00", "v:", 0)), native.ErrNotFound)
	wantError(t, "variadic", failure(b.table.Load(b.lib, "echo", "i:s...", 0)), native.ErrSignature)
	wantError(t, "reserved flag", failure(b.table.Load(b.lib, "echo", "v:", 1)), native.ErrFlags)
	wantError(t, "version flag", failure(b.table.Load(b.lib, "echo", "v:", native.User<<24)), native.ErrFlags)
	wantError(t, "status of void", failure(b.table.Load(b.lib, "echo", "v:", native.Status)), native.ErrFlags)
	wantError(t, "key's signature", failure(native.NewKey("x", 0, 0)), native.ErrSignature)
	wantError(t, "want outside mask", failure(native.NewKey("v:", native.Status, 0)), native.ErrFlags)
	if failure(b.table.Add("null", 0, "v:", 0)) == nil || failure(b.table.Load(nil, "echo", "v:", 0)) == nil {
		t.Error("a nil function or library was accepted")
	}
	if entries := b.table.Entries(); len(entries) != 0 {
		t.Errorf("the table has %d entries", len(entries))
	}
	for path, want := range map[string]string{"": "empty", "a\x00b": "NUL", filepath.Join(t.TempDir(), "absent.so"): "such file"} {
		lib, err := native.Open(path)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Open(%q): got %v, want %q", path, err, want)
		}
		mustClose(t, lib)
	}
}

func TestUseAfterClose(t *testing.T) {
	handle.NoLeaks(t)
	b := bind(t, "calls.c")
	echo := b.load("echo", "Q:Q", 0)
	mustClose(t, b.lib)
	wantError(t, "Load", failure(b.table.Load(b.lib, "echo", "Q:Q", 0)), native.ErrClosed)
	if v, err := echo.Call(native.Int(5)); err != nil || v.Int() != 5 {
		t.Errorf("the table did not keep its library: %d, %v", v.Int(), err)
	}
	mustClose(t, b.table)
	wantError(t, "Call", failure(echo.Call(native.Int(5))), native.ErrClosed)
	wantError(t, "Release", echo.Release(5), native.ErrClosed)
	for _, table := range []*native.Table{b.table, {}} {
		wantError(t, "Lookup", failure(table.Lookup(newKey(t, "Q:Q", 0, 0))), native.ErrClosed)
		wantError(t, "Add", failure(table.Add("echo", echo.Addr(), "Q:Q", 0)), native.ErrClosed)
		wantError(t, "Addr", failure(table.Addr()), native.ErrClosed)
		mustClose(t, table)
	}
}

func TestCloseDuringACall(t *testing.T) {
	path := compile(t, "calls.c")
	b := binding{t, open(t, path), newTable(t)}
	wait, gate := b.load("wait_at", "i:&i", native.MayBlock), new(int32)
	var group sync.WaitGroup
	group.Go(func() {
		if v, err := wait.Call(native.Ptr(gate)); err != nil || v.Int() != 1 {
			t.Errorf("got %d, %v", v.Int(), err)
		}
	})
	for atomic.LoadInt32(gate) != 1 && !t.Failed() {
		runtime.Gosched()
	}
	mustClose(t, b.lib)
	mustClose(t, b.table)
	atomic.StoreInt32(gate, 2)
	group.Wait()

	// The call unloaded the library as it returned, so this copy has counted no calls.
	if n := (binding{t, open(t, path), newTable(t)}).call("call_count", "i:").Int(); n != 0 {
		t.Errorf("the library stayed loaded, with %d calls", n)
	}
}

func TestConcurrentGrowth(t *testing.T) {
	b := bind(t, "calls.c")
	const workers, each = 8, 50
	added := make([]*native.Func, workers*each)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker * each; i < (worker+1)*each; i++ {
				mark := native.User * native.Flags(i)
				f, err1 := b.table.Load(b.lib, "echo", "Q:Q", mark)
				key, err2 := native.NewKey("Q:Q", mark, native.User*0xffffff)
				found, err3 := b.table.Lookup(key)
				v, err4 := found.Call(native.Int(i))
				if err := errors.Join(err1, err2, err3, err4); err != nil || found != f || v.Int() != int64(i) {
					t.Errorf("entry %d: %d, %v", i, v.Int(), err)
				}
				added[i] = f
			}
		})
	}
	group.Wait()
	entries := b.table.Entries()
	slices.SortFunc(entries, func(a, b *native.Func) int { return int(a.Flags()) - int(b.Flags()) })
	if !slices.Equal(entries, added) {
		t.Errorf("the table lists %d entries, which are not the %d added", len(entries), len(added))
	}
}
