package cudatest_test

import (
	"errors"
	"iter"
	"runtime"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/handle"
)

// counter returns the next of an iter.Pull that counts from 1. To call it on a locked
// thread ends the process.
func counter(t *testing.T) func() (int, bool) {
	next, stop := iter.Pull(func(yield func(int) bool) {
		for n := 1; yield(n); n++ {
		}
	})
	t.Cleanup(stop)
	return next
}

func TestSweptFunctionCanPull(t *testing.T) {
	next := counter(t)
	err := cudatest.Sweep(cudatest.Config{}, inContext(func(ctx *cuda.Context, s *handle.Scope) error {
		n, _ := next()
		b, err := cuda.Alloc[byte](ctx, n)
		s.Add(b)
		return err
	}))
	if err != nil {
		t.Error(err)
	}
}

func TestSweepPanicsUnderADeepStack(t *testing.T) {
	var descend func(ctx *cuda.Context, levels int) error
	descend = func(ctx *cuda.Context, levels int) error {
		if levels > 0 {
			return descend(ctx, levels-1)
		}
		shared = cache{}
		return errors.Join(shared.fill(ctx), shared.Close()) // not deferred
	}
	err := cudatest.Sweep(cudatest.Config{}, inContext(func(ctx *cuda.Context, _ *handle.Scope) error {
		return descend(ctx, 200)
	}))
	contains(t, err, cudatest.ErrLeak, ") panics: ")
}

// runKernel runs f as a kernel, and returns the errors of the program and the simulator.
func runKernel(foreign bool, f func()) (err error) {
	kernels := map[string]cudatest.Kernel{"k": cudatest.Func(func(*cudatest.Launch) { f() })}
	sim, err := cudatest.Start(cudatest.Config{Kernels: kernels, Foreign: foreign})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sim.Close()) }()
	return inContext(func(ctx *cuda.Context, s *handle.Scope) error {
		m, errModule := ctx.LoadModule(cudatest.Image())
		s.Add(m)
		k, errKernel := m.Kernel("k")
		s.Add(k)
		stream, errStream := ctx.NewStream()
		s.Add(stream)
		return errors.Join(errModule, errKernel, errStream, stream.Launch(k, cuda.Linear(1, 1)), stream.Synchronize())
	})(sim)
}

func TestKernelCanPull(t *testing.T) {
	for _, foreign := range []bool{false, true} {
		next, got := counter(t), 0
		if err := runKernel(foreign, func() { got, _ = next() }); got != 1 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	}
}

func TestKernelThatEndsItsGoroutine(t *testing.T) {
	for _, foreign := range []bool{false, true} {
		contains(t, runKernel(foreign, runtime.Goexit), cuda.ErrLaunchFailed, "kernel k ended its goroutine")
	}
}
