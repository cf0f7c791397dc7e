package cuda_test

import (
	"errors"
	"fmt"
	"io"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/cuda/internal/realparts"
	"github.com/pairlint/pairlint/handle"
)

const trapPTX = `.version 8.0
.target sm_52
.address_size 64
.visible .entry fail(.param .u64 data) { trap; }
`

func TestStickyError(t *testing.T) {
	handle.NoLeaks(t)
	r := simulated(t, cudatest.Config{Kernels: map[string]cudatest.Kernel{
		"fail": cudatest.Func(func(l *cudatest.Launch, _ []int32) { l.Trap(cuda.ErrLaunchFailed) }),
	}})
	testStickyError(r)
	if live := r.sim.Live(); len(live) != 0 {
		t.Errorf("still live: %v", live)
	}
}

func TestStickyErrorOnGPU(t *testing.T) {
	needGPU(t)
	inChild(t, func(r *rig) {
		handle.NoLeaks(r)
		testStickyError(newRig(r.T, realparts.GPU.Path(), ""))
	})
}

func testStickyError(r *rig) {
	m, err := r.ctx.LoadModule([]byte(trapPTX))
	r.own(m, err)
	k, err := m.Kernel("fail")
	r.own(k, err)
	s, e, b, p := r.stream(), r.event(), upload[int32](r, 0), pin[int32](r, 0)
	graph, exec := r.capture(func(*cuda.Stream) error { return nil })

	// It strikes during a capture, which must end all the same.
	var failure error
	err = refused(r.ctx.Capture(func(capturing *cuda.Stream) error {
		r.ok(cuda.Fill(capturing, b, 1), s.Launch(k, cuda.Linear(1, 1), b.Arg()), k.Close(), m.Close())
		failure = s.Synchronize()
		return nil
	}))
	sticky, _ := errors.AsType[cuda.Result](failure)
	if sticky != cuda.ErrLaunchFailed || !sticky.Sticky() {
		r.Fatalf("Synchronize: %v", failure)
	}
	r.fails("the capture", err, sticky)
	r.fails("a later call", refused(r.ctx.NewEvent()), sticky)
	r.ok(r.ctx.Do(func(uintptr) error { return nil })) // The context can still be pushed and popped.
	for _, owner := range []io.Closer{s, e, b, p, graph, exec, r.ctx} {
		r.fails(fmt.Sprintf("closing a %T", owner), owner.Close(), sticky)
		r.ok(owner.Close())
	}
}
