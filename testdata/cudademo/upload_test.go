package cudademo

import (
	"errors"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
)

func sweep(upload func(*cuda.Context, *cuda.Stream, *cuda.Kernel, []float32) error) error {
	scale := cudatest.Func(func(_ *cudatest.Launch, data []float32, n int32) {
		for i := range n {
			data[i] *= 2
		}
	})
	config := cudatest.Config{Kernels: map[string]cudatest.Kernel{"scale": scale}}
	return cudatest.Sweep(config, func(sim *cudatest.Simulator) error {
		ctx, err := sim.Open(0)
		if err != nil {
			return err
		}
		defer ctx.Close()
		stream, err := ctx.NewStream()
		if err != nil {
			return err
		}
		defer stream.Close()
		module, err := ctx.LoadModule(cudatest.Image())
		if err != nil {
			return err
		}
		defer module.Close()
		kernel, err := module.Kernel("scale")
		if err != nil {
			return err
		}
		defer kernel.Close()
		return upload(ctx, stream, kernel, []float32{1, 2, 3})
	})
}

// TestSweep finds by running what pairlint finds by reading.
func TestSweep(t *testing.T) {
	err := sweep(Upload)
	if !errors.Is(err, cudatest.ErrLeak) {
		t.Errorf("Upload: %v", err)
	}
	t.Log(err)
	if err := sweep(UploadMended); err != nil {
		t.Errorf("UploadMended: %v", err)
	}
}
