package cudatest_test

import (
	"errors"
	"fmt"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/handle"
)

// A cache keeps what it allocates, which is as far as a linter can follow it.
type cache struct {
	buffers []*cuda.Buffer[float32]
}

// fill leaks: if an allocation fails, its caller gives up on those before it.
func (c *cache) fill(ctx *cuda.Context) error {
	for range 2 {
		b, err := cuda.Alloc[float32](ctx, 100)
		if err != nil {
			return err
		}
		c.buffers = append(c.buffers, b)
	}
	return nil
}

func (c *cache) Close() error {
	var s handle.Scope
	for _, b := range c.buffers {
		s.Add(b)
	}
	return s.Close()
}

var shared cache

func useCache(sim *cudatest.Simulator) (err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	ctx, err := sim.Open(0)
	if err != nil {
		return err
	}
	s.Add(ctx)
	shared = cache{}
	if err := shared.fill(ctx); err != nil {
		return err
	}
	s.Add(&shared) // too late
	return nil
}

func ExampleSweep() {
	err := cudatest.Sweep(cudatest.Config{}, useCache)
	if leak, ok := errors.AsType[*cudatest.LeakError](err); ok {
		fmt.Println("leaked:", leak.Kind)
	}
	// Output: leaked: cuda.memory
}
