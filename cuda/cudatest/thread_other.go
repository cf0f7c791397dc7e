//go:build (darwin || windows) && (amd64 || arm64)

package cudatest

import (
	"runtime"

	"github.com/ebitengine/purego"

	"github.com/pairlint/pairlint/native"
)

// threadIdentity returns a function that names the calling OS thread. It uses no table,
// which would need an owner: a callback has none.
func threadIdentity() (func() uintptr, error) {
	file, symbol, mask := "/usr/lib/libSystem.B.dylib", "pthread_self", ^uintptr(0)
	if runtime.GOOS == "windows" {
		file, symbol, mask = "kernel32.dll", "GetCurrentThreadId", 1<<32-1
	}
	lib, err := native.OpenResident(file)
	if err != nil {
		return nil, err
	}
	defer func() { _ = lib.Close() }() // Closing a resident library does nothing that can fail.
	addr, err := lib.Symbol(symbol)
	if err != nil {
		return nil, err
	}
	return func() uintptr {
		id, _, _ := purego.SyscallN(addr)
		return id & mask
	}, nil
}
