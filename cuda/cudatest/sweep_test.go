package cudatest_test

import (
	"errors"
	"strings"
	"sync"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/handle"
)

func contains(t *testing.T, err, kind error, parts ...string) {
	t.Helper()
	if err == nil || kind != nil && !errors.Is(err, kind) {
		t.Fatalf("got %v, want %v", err, kind)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("no %q in:\n%v", part, err)
		}
	}
}

// inContext lends f a context and a scope, and closes both.
func inContext(f func(*cuda.Context, *handle.Scope) error) func(*cudatest.Simulator) error {
	return func(sim *cudatest.Simulator) (err error) {
		var s handle.Scope
		defer s.CloseInto(&err)
		ctx, err := sim.Open(0)
		if err != nil {
			return err
		}
		s.Add(ctx)
		return f(ctx, &s)
	}
}

func TestSweepFindsALeakOnError(t *testing.T) {
	for _, foreign := range []bool{false, true} {
		err := cudatest.Sweep(cudatest.Config{Foreign: foreign}, useCache)
		contains(t, err, cudatest.ErrLeak,
			") fails: cudatest: never released: cuda.memory, acquired at\ngithub.com/pairlint/pairlint/cuda.Alloc[",
			"cudatest_test.(*cache).fill\n", "example_test.go:")
		if n := strings.Count(err.Error(), "never released"); n != 1 {
			t.Errorf("one leak was reported %d times:\n%v", n, err)
		}
	}
}

func TestSweepFindsALeakOnPanic(t *testing.T) {
	err := cudatest.Sweep(cudatest.Config{}, inContext(func(ctx *cuda.Context, _ *handle.Scope) error {
		shared = cache{}
		return errors.Join(shared.fill(ctx), shared.Close()) // not deferred
	}))
	contains(t, err, cudatest.ErrLeak, ") panics: ", "(*cache).fill")
	if strings.Contains(err.Error(), ") fails: ") {
		t.Errorf("a leak on error was reported:\n%v", err)
	}
}

func TestSweepFindsALeakOnStickyError(t *testing.T) {
	err := cudatest.Sweep(cudatest.Config{}, inContext(func(ctx *cuda.Context, s *handle.Scope) error {
		shared = cache{}
		s.Add(&shared)
		err := shared.fill(ctx)
		if errors.Is(err, cuda.ErrLaunchFailed) {
			shared = cache{}
		}
		return err
	}))
	contains(t, err, cudatest.ErrLeak, ") meets a sticky error: ")
}

func TestSweepFindsACrash(t *testing.T) {
	err := cudatest.Sweep(cudatest.Config{}, inContext(func(ctx *cuda.Context, s *handle.Scope) error {
		shared = cache{}
		s.Add(&shared)
		_ = shared.fill(ctx)
		return shared.buffers[1].Write(make([]float32, 100))
	}))
	contains(t, err, cudatest.ErrMisuse, "crashed", "index out of range", "sweep_test.go:")
}

func TestSweepAllowsPanicsOnErrorsAndGoroutines(t *testing.T) {
	err := cudatest.Sweep(cudatest.Config{}, inContext(func(ctx *cuda.Context, s *handle.Scope) (err error) {
		shared = cache{}
		s.Add(&shared)
		var group sync.WaitGroup
		group.Go(func() { err = shared.fill(ctx) })
		if group.Wait(); err != nil {
			panic(err)
		}
		return nil
	}))
	if err != nil {
		t.Error(err)
	}
}

func TestNoPanicInClose(t *testing.T) {
	result := func(ctx *cuda.Context) (*cuda.Event, error) {
		var s handle.Scope
		defer s.CloseInto(nil)
		scratch, err := ctx.NewStream()
		if err != nil {
			return nil, err
		}
		s.Add(scratch)
		return ctx.NewEvent()
	}
	f := inContext(func(ctx *cuda.Context, s *handle.Scope) error {
		e, err := result(ctx)
		s.Add(e)
		return err
	})
	contains(t, cudatest.Sweep(cudatest.Config{}, f), cudatest.ErrLeak, "cuda.event")
	if err := cudatest.Sweep(cudatest.Config{NoPanicInClose: true}, f); err != nil {
		t.Error(err)
	}
}

func TestSweepNeedsAFunctionThatWorks(t *testing.T) {
	own := errors.New("its own")
	contains(t, cudatest.Sweep(cudatest.Config{}, func(*cudatest.Simulator) error { return own }), own, "with no call failing")
	contains(t, cudatest.Sweep(cudatest.Config{}, func(*cudatest.Simulator) error { panic(own) }), nil, "panicked: its own")
	contains(t, cudatest.Sweep(cudatest.Config{}, func(*cudatest.Simulator) error { return nil }), nil, "made no call")
	contains(t, cudatest.Sweep(cudatest.Config{}, nil), nil, "is nil")
}

func TestBadConfigs(t *testing.T) {
	kernel := func(k cudatest.Kernel) cudatest.Config {
		return cudatest.Config{Kernels: map[string]cudatest.Kernel{"k": k}}
	}
	for want, config := range map[string]cudatest.Config{
		"-1 devices":                 {Devices: -1},
		`no function "cuNothing"`:    {Missing: []string{"cuNothing"}},
		"variable v cannot have 0":   {Globals: map[string]int{"v": 0}},
		"kernel k: it did not come":  kernel(cudatest.Kernel{}),
		"int is not a function":      kernel(cudatest.Func(1)),
		"want func(*cudatest.Launch": kernel(cudatest.Func(func(int32) {})),
		"parameter 1: string holds":  kernel(cudatest.Func(func(*cudatest.Launch, int32, []string) {})),
	} {
		contains(t, cudatest.Sweep(config, useCache), nil, want)
	}
}
