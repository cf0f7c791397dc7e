package cudatest

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/pairlint/pairlint/cuda/internal/api"
)

// A Kernel is a Go function that stands for a __global__ one. It is a plain value.
type Kernel struct {
	run    reflect.Value
	params []param
	err    error
}

type param struct {
	goType       reflect.Type
	offset, size int
}

func (p param) pointer() bool { return p.goType.Kind() == reflect.Slice }

// Func makes a Kernel of a function that takes a [*Launch] and then the kernel's
// parameters, and has no result. It is called once for a whole launch:
//
//	// __global__ void scale(float *data, float by, int n)
//	cudatest.Func(func(l *cudatest.Launch, data []float32, by float32, n int32) {
//		for i := range min(l.Threads(), int(n)) {
//			data[i] *= by
//		}
//	})
//
// A pointer is a slice that reaches to the end of its allocation, and is nil for null;
// it is lent for the call. Any other parameter is a type with no Go pointers. A function
// of another form is an error of [Start].
//
// It runs on a goroutine of its own, during the driver call that waits for it, and must
// not call CUDA or the Simulator, or wait for a goroutine that does. If it panics, as by
// an index out of range, or ends its goroutine, that is an [ErrMisuse], and a sticky
// error for the program.
func Func(f any) Kernel {
	run := reflect.ValueOf(f)
	if run.Kind() != reflect.Func || run.IsNil() {
		return Kernel{err: fmt.Errorf("a %T is not a function to call", f)}
	}
	t := run.Type()
	if t.NumIn() == 0 || t.In(0) != reflect.TypeFor[*Launch]() || t.NumOut() > 0 || t.IsVariadic() {
		return Kernel{err: fmt.Errorf("want func(*cudatest.Launch, parameters...), not %v", t)}
	}
	k, end := Kernel{run: run}, 0
	for i := 1; i < t.NumIn(); i++ {
		p := param{goType: t.In(i), size: int(t.In(i).Size())}
		plain, align := p.goType, p.goType.Align()
		if p.pointer() {
			plain, p.size, align = p.goType.Elem(), 8, 8
		}
		if err := api.CheckPlain(plain); err != nil {
			return Kernel{err: fmt.Errorf("parameter %d: %w", i-1, err)}
		}
		p.offset = (end + align - 1) / align * align
		k.params, end = append(k.params, p), p.offset+p.size
	}
	return k
}

func (k Kernel) check() error {
	if k.err == nil && !k.run.IsValid() {
		return errors.New("it did not come from Func")
	}
	return k.err
}
