package cuda_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"unsafe"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/native"
)

func TestIndexArray(t *testing.T) {
	for _, values := range [][]int64{nil, {}, {math.MinInt32, math.MaxInt32}, {1, 2, 3, 4, 5, 6, 7, 8}, {1, 2, 3, 4, 5, 6, 7, 8, 9}} {
		checkIndices[int32](t, values, "v:&i")
		checkIndices[int64](t, values, "v:&q")
	}
	for _, v := range []int64{math.MaxInt32 + 1, math.MinInt32 - 1} {
		if _, err := cuda.NewIndexArray[int32]([]int64{0, v}); !errors.Is(err, cuda.ErrSize) {
			t.Errorf("%d in 32 bits: %v", v, err)
		}
	}
	values := []int64{1 << 40}
	if wide, err := cuda.NewIndexArray[int64](values); err != nil || wide.Pointer() != &values[0] {
		t.Errorf("64 bits do not borrow the slice: %v", err)
	}
}

// checkIndices compares values with what a C function gets for them.
func checkIndices[T cuda.Index](t *testing.T, values []int64, sig native.Signature) {
	r := &rig{T: t}
	made, err := cuda.NewIndexArray[T](values)
	r.ok(err)
	a := made // A copy must not point into the original.
	made = cuda.IndexArray[T]{}
	if a.Len() != len(values) || (a.Values() == nil) != (values == nil) || made.Values() != nil {
		t.Errorf("%#v became %#v", values, a.Values())
	}

	table, err := native.NewTable()
	r.own(table, err)
	var got []int64
	read, err := table.Emulate("read", func(args []uintptr) uintptr {
		if args[0] != 0 {
			got = []int64{}
		}
		for _, v := range unsafe.Slice(api.At[T](args[0]), len(values)) {
			got = append(got, int64(v))
		}
		return 0
	}, sig, 0)
	r.ok(err, second(read.Call(a.Native())))
	if !slices.Equal(got, values) || (got == nil) != (values == nil) {
		t.Errorf("C got %#v for %#v", got, values)
	}
}
