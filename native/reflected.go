package native

import (
	"math"
	"reflect"
	"runtime"
	"slices"
)

// reflected calls a function through purego.RegisterFunc, which knows where each
// platform puts an argument of each type.
type reflected struct {
	fn     reflect.Value
	params []reflect.Type
}

// needsReflection reports whether purego.SyscallN would misplace an argument or
// lose the result. It knows nothing of floats, and gives every stack argument 8
// bytes, whereas Apple's arm64 packs those after the eighth.
func (p prototype) needsReflection() bool {
	if runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" && len(p.params) > 8 &&
		slices.ContainsFunc(p.params[8:], func(t ctype) bool { return t.spare != 0 }) {
		return true
	}
	return p.result.float() || slices.ContainsFunc(p.params, func(t ctype) bool { return t.float() })
}

func newReflected(addr uintptr, p prototype) *reflected {
	var params, results []reflect.Type
	for _, t := range p.params {
		params = append(params, t.goType)
	}
	if p.result.letter != 'v' {
		results = append(results, p.result.goType)
	}
	fn := reflect.New(reflect.FuncOf(params, results, false))
	bindFunc(fn, addr)
	return &reflected{fn.Elem(), params}
}

// call takes and returns floats as the bits of a float64.
func (r *reflected) call(words []uintptr) uint64 {
	var storage [MaxParams]reflect.Value
	args := storage[:len(words)]
	for i, word := range words {
		args[i] = reflect.New(r.params[i]).Elem()
		switch arg := args[i]; {
		case arg.CanFloat():
			arg.SetFloat(math.Float64frombits(uint64(word)))
		case arg.CanInt():
			arg.SetInt(int64(word))
		default:
			arg.SetUint(uint64(word))
		}
	}
	switch results := r.fn.Call(args); {
	case len(results) == 0:
		return 0
	case results[0].CanFloat():
		return math.Float64bits(results[0].Float())
	case results[0].CanInt():
		return uint64(results[0].Int())
	default:
		return results[0].Uint()
	}
}
