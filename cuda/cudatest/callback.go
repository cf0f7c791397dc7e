//go:build (darwin || linux || windows) && (amd64 || arm64)

package cudatest

import (
	"reflect"
	"slices"
	"sync"

	"github.com/ebitengine/purego"

	"github.com/pairlint/pairlint/cuda/internal/api"
)

// callbacks has one C function for each symbol, which all simulators share: a process
// can make only 2,000, and none is ever freed.
var callbacks = sync.OnceValue(func() map[*api.Symbol]uintptr {
	addrs := map[*api.Symbol]uintptr{}
	for _, sym := range allSymbols {
		addrs[sym] = newCallback(sym)
	}
	return addrs
})

func callback(sym *api.Symbol) uintptr { return callbacks()[sym] }

func newCallback(sym *api.Symbol) uintptr {
	word := []reflect.Type{reflect.TypeFor[uintptr]()}
	threadID, _ := threadIdentity() // Start has called it without error.
	signature := reflect.FuncOf(slices.Repeat(word, len(sym.Params())), word, false)
	return purego.NewCallback(reflect.MakeFunc(signature, func(in []reflect.Value) []reflect.Value {
		args := make([]uintptr, len(in))
		for i, v := range in {
			args[i] = uintptr(v.Uint())
		}
		s, _ := callers.Load(threadID())
		return []reflect.Value{reflect.ValueOf(s.(*Simulator).dispatch(sym, args))}
	}).Interface())
}
