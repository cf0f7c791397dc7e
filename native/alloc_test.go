// Under -race, sync.Pool drops a share of what it is given.

//go:build !race && (darwin || linux) && (amd64 || arm64)

package native_test

import (
	"testing"

	"github.com/pairlint/pairlint/native"
)

func TestCallAllocatesNothing(t *testing.T) {
	b := bind(t, "calls.c")
	squares, lengths := b.load("squares", "v:&iQ", 0), b.load("lengths", "Q:sss", 0)
	heap, key := make([]int32, 3), newKey(t, "v:&iQ", 0, 0)
	allocs := testing.AllocsPerRun(200, func() {
		onStack := int32(5)
		found, err0 := b.table.Lookup(key)
		_, err1 := squares.Call(native.Out(&onStack), native.Int(1))
		_, err2 := found.Call(native.Slice(heap), native.Int(len(heap)))
		n, err3 := lengths.Call(native.String("a"), native.String(""), native.String("bc"))
		if err0 != nil || err1 != nil || err2 != nil || err3 != nil || onStack != 0 || heap[2] != 4 || n.Uint() != 2001 {
			t.Fatal("a call went wrong")
		}
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}
