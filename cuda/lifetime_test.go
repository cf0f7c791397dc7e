package cuda_test

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/handle"
)

func testCloseWithWorkPending(r *rig) {
	s, k := r.stream(), r.kernel("axpy")
	in, x, y, out := pin[float32](r, 1, 2), upload[float32](r, 0, 0), upload[float32](r, 10, 20), pin[float32](r, 0, 0)
	r.ok(cuda.Copy(s, x, in), axpy(s, k, y.Arg(), x.Arg(), 2, 2), cuda.Copy(s, out, y))
	r.ok(r.ctx.Close(), k.Close(), in.Close(), x.Close(), y.Close())
	if r.sim != nil && r.sim.Pending() == 0 {
		r.Error("no work was pending, or a Close waited for it")
	}
	r.ok(s.Close())
	holds[float32](r, out, 12, 24)
}

// TestLateRelease checks that each way to learn that work is done releases what it held.
func TestLateRelease(t *testing.T) {
	until := func(done func() (bool, error)) error {
		for {
			if ok, err := done(); ok || err != nil {
				return err
			}
		}
	}
	for name, learn := range map[string]func(*rig, *cuda.Stream, *cuda.Event) error{
		"Stream.Synchronize":  func(_ *rig, s *cuda.Stream, _ *cuda.Event) error { return s.Synchronize() },
		"Stream.Done":         func(_ *rig, s *cuda.Stream, _ *cuda.Event) error { return until(s.Done) },
		"Stream.Close":        func(_ *rig, s *cuda.Stream, _ *cuda.Event) error { return s.Close() },
		"Event.Synchronize":   func(_ *rig, _ *cuda.Stream, e *cuda.Event) error { return e.Synchronize() },
		"Event.Done":          func(_ *rig, _ *cuda.Stream, e *cuda.Event) error { return until(e.Done) },
		"Context.Synchronize": func(r *rig, _ *cuda.Stream, _ *cuda.Event) error { return r.ctx.Synchronize() },
		"later work": func(_ *rig, s *cuda.Stream, e *cuda.Event) (err error) {
			for range 200 {
				err = errors.Join(err, s.Record(e))
			}
			return err
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulated(t, machine())
			s, e, b := r.stream(), r.event(), upload[int32](r, 0)
			r.ok(cuda.Fill(s, b, 1), s.Record(e), b.Close())
			before := r.live(cuda.FamilyMemory)
			r.ok(learn(r, s, e))
			if after := r.live(cuda.FamilyMemory); before != 1 || after != 0 {
				t.Errorf("%d buffers were live with the work pending, and %d after it", before, after)
			}
		})
	}
}

func TestAccessWaitsOnlyForItsOwnWork(t *testing.T) {
	r := simulated(t, machine())
	s, p, b := r.stream(), pin[int32](r, 0), upload[int32](r, 5)
	r.ok(cuda.Copy(s, p, b), cuda.Fill(s, b, 6))
	holds[int32](r, p, 5)
	if n := r.sim.Pending(); n != 1 {
		t.Errorf("%d operations are pending, want the Fill", n)
	}
}

func TestManagedWaitsForAllWithoutConcurrentAccess(t *testing.T) {
	r := simulated(t, cudatest.Config{Attributes: map[cuda.DeviceAttribute]int{cuda.ConcurrentManagedAccess: 0}})
	m, err := cuda.AllocManaged[int32](r.ctx, 1)
	r.own(m, err)
	r.ok(cuda.Fill(r.stream(), upload[int32](r, 0), 1), m.Write([]int32{1}))
	if n := r.sim.Pending(); n != 0 {
		t.Errorf("the host touched managed memory with %d operations pending", n)
	}
}

func TestAllocReclaimsClosedMemory(t *testing.T) {
	r := simulated(t, cudatest.Config{Memory: 1000})
	s := r.stream()
	for range 3 {
		b, err := cuda.Alloc[byte](r.ctx, 600)
		r.own(b, err)
		r.ok(cuda.Fill(s, b, 1), b.Close())
	}
	upload(r, make([]byte, 600)...)
	r.fails("with none to reclaim", refused(cuda.Alloc[byte](r.ctx, 600)), cuda.ErrOutOfMemory)
}

func TestStreamOrderedMemoryIsFreedWithoutWaiting(t *testing.T) {
	r := simulated(t, machine())
	s := r.stream()
	b, err := cuda.AllocAsync[int32](s, 1)
	r.own(b, err)
	r.ok(cuda.Fill(s, b, 1), b.Close())
	if live, pending := r.live(cuda.FamilyMemory), r.sim.Pending(); live != 0 || pending != 3 {
		t.Errorf("%d live, %d pending; want the allocation, the Fill and the free pending", live, pending)
	}
}

func TestOldDriver(t *testing.T) {
	config := machine()
	config.Missing = []string{"cuFuncGetParamInfo"}
	r := simulated(t, config)
	s, k, b := r.stream(), r.kernel("axpy"), upload[float32](r, 1)
	r.ok(axpy(s, k, b.Arg(), b.Arg(), 2, 1))
	r.fails("too few arguments", s.Launch(k, cuda.Linear(1, 1), b.Arg()), cuda.ErrInvalidValue)
	holds[float32](r, b, 3)

	config.Missing = []string{"cuMemAllocAsync"}
	r.fails("a driver that lacks too much", refused(cudatest.New(t, config).Open(0)), cuda.ErrNoLibrary)
}

// forgotten is where a test drops an owner on purpose.
var forgotten io.Closer

func TestLeakedRegistrationIsReported(t *testing.T) {
	lost := make(chan handle.Record, 100)
	defer handle.Track(func(record handle.Record) {
		if strings.Contains(record.String(), "cuda.Register") {
			lost <- record
		}
	})()
	r := &rig{T: t}
	sim, err := cudatest.Start(cudatest.Config{})
	r.ok(err)
	defer func() { r.fails("the simulator", sim.Close(), cudatest.ErrLeak) }()
	ctx, err := sim.Open(0)
	r.own(ctx, err)
	forgotten, err = cuda.Register(ctx, make([]byte, 64))
	r.ok(err, ctx.Close())
	forgotten = nil
	for len(lost) == 0 {
		runtime.GC()
	}
	runtime.GC() // The finalizer of a Pinner would have panicked by now.
}
