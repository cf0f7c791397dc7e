package api_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/cuda/internal/realparts"
	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLibrariesHaveEverySymbol(t *testing.T) {
	for part, set := range map[realparts.Part]*api.Set{realparts.Stub: api.Driver, realparts.NVRTC: api.Compiler, realparts.Runtime: api.Runtime} {
		t.Run(string(part), func(t *testing.T) {
			lib, err := native.OpenResident(part.Need(t))
			must(t, err)
			defer func() { must(t, lib.Close()) }()
			for _, sym := range set.Symbols {
				for _, name := range []string{sym.Name, sym.Older} {
					if _, err := lib.Symbol(name); name != "" && err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
}

func TestCallsReachTheStub(t *testing.T) {
	lib, err := api.Open(api.Driver, realparts.Stub.Need(t))
	must(t, err)
	defer func() { must(t, lib.Close()) }()
	for _, sym := range api.Driver.Symbols {
		status, err := lib.Call(sym, slices.Repeat([]native.Arg{native.Raw(0)}, len(sym.Params()))...)
		if err != nil || cuda.Result(status.Int()) != cuda.ErrStubLibrary {
			t.Errorf("%s: %d, %v", sym.Name, status.Int(), err)
		}
	}
}

func TestWrongLibraries(t *testing.T) {
	handle.NoLeaks(t)
	for path, want := range map[string]string{realparts.Stub.Need(t): "stub", realparts.NVRTC.Need(t): "cuInit"} {
		ctx, err := cuda.OpenWith(path, 0)
		if !errors.Is(err, cuda.ErrNoLibrary) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", path, err)
		}
		must(t, ctx.Close())
	}
}

// TestRealRuntime has the real libcudart refuse a handle: it has no driver here, or
// else no such device.
func TestRealRuntime(t *testing.T) {
	var s handle.Scope
	defer func() { must(t, s.Close()) }()
	runtime, err := cuda.LoadRuntime(realparts.Runtime.Need(t))
	must(t, err)
	s.Add(runtime)
	ctx, err := cudatest.New(t, cudatest.Config{}).Open(0)
	must(t, err)
	s.Add(ctx)
	h, err := ctx.Adopt(cuda.FamilyPeerDevice, 1<<20, cuda.FromRuntime(runtime))
	must(t, err)
	err = h.Close()
	if failure, ok := errors.AsType[cuda.RuntimeError](err); !ok || !strings.HasPrefix(failure.Name, "cudaError") {
		t.Errorf("got %v", err)
	}
}
