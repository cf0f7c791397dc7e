package cuda_test

import (
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/handle"
)

// launchStaged queues a kernel that gets an index array by pointer, and then last.
func launchStaged(s *cuda.Stream, sums *cuda.Kernel, threads int, out, last cuda.Arg) error {
	indices, err := cuda.NewIndexArray[int32]([]int64{1, 2})
	if err != nil {
		return err
	}
	return s.Launch(sums, cuda.Linear(1, threads), out, cuda.Value([8]int64{}), indices.ByPointer(), last)
}

func TestStagingIsPooled(t *testing.T) {
	two := cuda.Value(int32(2))
	for name, test := range map[string]struct {
		threads int
		last    cuda.Arg
		want    error
	}{
		"launches that run":            {1, two, nil},
		"that the driver refuses":      {5000, two, cuda.ErrInvalidValue},
		"that need something unusable": {1, two.Needs(nil), cuda.ErrClosed},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulated(t, machine())
			s, k, out := r.stream(), r.kernel("sums"), upload[int64](r, 0, 0)
			for range 1000 {
				r.fails("Launch", launchStaged(s, k, test.threads, out.Arg(), test.last), test.want)
			}
			if slabs, events := r.live(cuda.FamilyHostMemory), r.live(cuda.FamilyEvent); slabs != 1 || events > 10 {
				t.Errorf("%d slabs and %d events, want 1 and a few", slabs, events)
			}
		})
	}
}

// TestStagingIsNoLeak has a context that outlives the test which makes its pool grow.
func TestStagingIsNoLeak(t *testing.T) {
	r := simulated(t, machine())
	s, k, out := r.stream(), r.kernel("sums"), upload[int64](r, 0, 0)
	t.Run("first use", func(t *testing.T) {
		handle.NoLeaks(t)
		(&rig{T: t}).ok(launchStaged(s, k, 1, out.Arg(), cuda.Value(int32(2))), s.Synchronize())
	})
}
