//go:build (darwin || linux || windows) && (amd64 || arm64)

package native

import (
	"reflect"

	"github.com/ebitengine/purego"
)

// callWords calls a function whose arguments and result are integers or pointers.
func callWords(fn uintptr, words []uintptr) uintptr {
	result, _, _ := purego.SyscallN(fn, words...)
	return result
}

// bindFunc makes the Go function that pointer points to call the C function fn.
func bindFunc(pointer reflect.Value, fn uintptr) { purego.RegisterFunc(pointer.Interface(), fn) }
