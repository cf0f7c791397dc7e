//go:build amd64 || arm64

package confine_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/pairlint/pairlint/cuda/internal/confine"
	"github.com/pairlint/pairlint/native"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// guest builds and loads a new copy of testdata/guest.c, and returns one of its functions.
func guest(t *testing.T, flags, name string) uintptr {
	t.Helper()
	path := filepath.Join(t.TempDir(), "guest.so")
	cc := exec.Command("gcc", append(strings.Fields(flags), "-shared", "-fPIC", "-o", path, "testdata/guest.c")...)
	if out, err := cc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %v\n%s", cc, err, out)
	}
	lib, err := native.OpenResident(path)
	must(t, err)
	defer func() { must(t, lib.Close()) }()
	addr, err := lib.Symbol(name)
	must(t, err)
	return addr
}

// An action is the kernel's struct sigaction.
type action [4]uint64

// swapAction returns the action of SIGUSR2, and sets it unless next is nil.
func swapAction(t *testing.T, next *action) (old action) {
	t.Helper()
	_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION, uintptr(syscall.SIGUSR2),
		uintptr(unsafe.Pointer(next)), uintptr(unsafe.Pointer(&old)), 8, 0, 0)
	if errno != 0 {
		t.Fatal(errno)
	}
	return old
}

func TestKeepSignals(t *testing.T) {
	for name, c := range map[string]struct{ flags, function string }{
		"writable imports":  {"-Wl,-z,lazy", "take_with_signal"},
		"read-only imports": {"-Wl,-z,relro,-z,now", "take_with_signal"},
		"no PLT":            {"-fno-plt", "take_with_signal"},
		"strict C":          {"-std=c99", "take_with_signal"},
		"a base address":    {"-Wl,-Ttext-segment=0x20000000", "take_with_signal"},
		"sigaction":         {"", "take_with_sigaction"},
	} {
		t.Run(name, func(t *testing.T) {
			before := swapAction(t, nil)
			changes := func(take uintptr) bool {
				purego.SyscallN(take, uintptr(syscall.SIGUSR2))
				return swapAction(t, &before) != before
			}
			confined, other := guest(t, c.flags, c.function), guest(t, c.flags, c.function)
			var group sync.WaitGroup
			for range 8 {
				group.Go(func() {
					if err := confine.KeepSignals(confined); err != nil {
						t.Error(err)
					}
				})
			}
			group.Wait()
			if changes(confined) {
				t.Error("the library has set a handler")
			}
			if !changes(other) {
				t.Error("another library cannot set a handler")
			}
		})
	}
}

func TestKeepSignalsNeedsALibrary(t *testing.T) {
	if err := confine.KeepSignals(1); err == nil {
		t.Error("no error")
	}
}

func TestCallHasALargeStack(t *testing.T) {
	const levels = 32 << 10
	start := -1 << 20
	got, err := confine.Call(guest(t, "-O0", "recurse"), [3]uintptr{levels, 3, uintptr(start)})
	if want := 3*levels + start; int(got) != want || err != nil {
		t.Errorf("got %d, %v; want %d", got, err, want)
	}
}
