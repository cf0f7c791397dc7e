//go:build !race

package cuda_test

import (
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/native"
)

var argSink cuda.Arg

func TestByValueAllocatesNothing(t *testing.T) {
	allocs := testing.AllocsPerRun(100, func() {
		shape := [cuda.MaxInline]int64{1, 2, 3, 4, 5, 6, 7, 8}
		narrow, errNarrow := cuda.NewIndexArray[int32](shape[:])
		wide, errWide := cuda.NewIndexArray[int64](shape[:])
		if errNarrow != nil || errWide != nil {
			t.Fatal(errNarrow, errWide)
		}
		argSink = narrow.ByValue()
		argSink = wide.ByValue()
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

// idle is a driver whose functions succeed and do nothing. The simulator itself allocates.
func idle(set *api.Set) (*api.Library, error) {
	return api.Bind(set, func(table *native.Table, sym *api.Symbol) (*native.Func, error) {
		if sym == api.FuncGetParamInfo {
			return nil, native.ErrNotFound
		}
		return table.Emulate(sym.Name, func(args []uintptr) uintptr {
			if sym == api.DeviceGetCount {
				*api.At[int32](args[0]) = 1
			}
			return 0
		}, sym.Signature, sym.Flags())
	}, nil)
}

func TestLaunchAllocatesNothing(t *testing.T) {
	path, withdraw := api.Substitute(idle)
	defer withdraw()
	r := newRig(t, path, "")
	s, k, b := r.stream(), r.kernel("gather"), upload[float32](r, 0)
	allocs := testing.AllocsPerRun(10, func() {
		for range 100 { // so as to pass some fences
			shape, err := cuda.NewIndexArray[int32]([]int64{2, 3})
			if err == nil {
				err = s.Launch(k, cuda.Linear(6, 32), b.Arg(), shape.ByValue(), cuda.Value(int32(6)))
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations in 100 launches", allocs)
	}
}
