package cuda_test

import (
	"errors"
	"io"
	"slices"
	"testing"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
)

// A rig is an open context, with helpers that end the test on any error and close
// what they make when it ends.
type rig struct {
	*testing.T
	driver   string // paths
	compiler string
	sim      *cudatest.Simulator // nil on a GPU
	ctx      *cuda.Context
}

func newRig(t *testing.T, driver, compiler string) *rig {
	t.Helper()
	r := &rig{T: t, driver: driver, compiler: compiler}
	r.ctx = r.open(0)
	return r
}

func simulated(t *testing.T, config cudatest.Config) *rig {
	t.Helper()
	sim := cudatest.New(t, config)
	r := newRig(t, sim.Path(), sim.Path())
	r.sim = sim
	return r
}

func (r *rig) ok(errs ...error) {
	r.Helper()
	if err := errors.Join(errs...); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) fails(what string, err, want error) {
	r.Helper()
	if !errors.Is(err, want) {
		r.Errorf("%s: got %v, want %v", what, err, want)
	}
}

// own ends the test if a constructor failed, and otherwise takes its result.
//
//pairlint:takes owner
func (r *rig) own(owner io.Closer, err error) {
	r.Helper()
	r.ok(err)
	r.Cleanup(func() {
		if err := owner.Close(); err != nil {
			r.Errorf("closing a %T: %v", owner, err)
		}
	})
}

func (r *rig) open(ordinal int) *cuda.Context {
	r.Helper()
	ctx, err := cuda.OpenWith(r.driver, ordinal)
	r.own(ctx, err)
	return ctx
}

func (r *rig) stream() *cuda.Stream {
	r.Helper()
	s, err := r.ctx.NewStream()
	r.own(s, err)
	return s
}

func (r *rig) event() *cuda.Event {
	r.Helper()
	e, err := r.ctx.NewEvent()
	r.own(e, err)
	return e
}

func (r *rig) module() *cuda.Module {
	r.Helper()
	m, err := r.ctx.LoadModule(kernelPTX)
	r.own(m, err)
	return m
}

// kernel returns the only holder of a new module.
func (r *rig) kernel(name string) *cuda.Kernel {
	r.Helper()
	m := r.module()
	k, err := m.Kernel(name)
	r.own(k, err)
	r.ok(m.Close())
	return k
}

func (r *rig) capture(f func(*cuda.Stream) error) (*cuda.Graph, *cuda.GraphExec) {
	r.Helper()
	graph, err := r.ctx.Capture(f)
	r.own(graph, err)
	exec, err := graph.Instantiate()
	r.own(exec, err)
	return graph, exec
}

func (r *rig) need(feature cuda.DeviceAttribute) {
	r.Helper()
	has, err := r.ctx.Device().Attribute(feature)
	r.ok(err)
	if has == 0 {
		r.Skipf("the device lacks attribute %d", feature)
	}
}

// live counts the simulator's handles of a family.
func (r *rig) live(family cuda.Family) (n int) {
	for _, record := range r.sim.Live() {
		if record.Kind == string(family) {
			n++
		}
	}
	return n
}

func upload[T any](r *rig, values ...T) *cuda.Buffer[T] {
	r.Helper()
	b, err := cuda.Alloc[T](r.ctx, len(values))
	r.own(b, err)
	r.ok(b.Write(values))
	return b
}

func pin[T any](r *rig, values ...T) *cuda.Pinned[T] {
	r.Helper()
	p, err := cuda.AllocPinned[T](r.ctx, len(values))
	r.own(p, err)
	r.ok(p.Write(values))
	return p
}

func holds[T comparable](r *rig, memory interface{ Read([]T) error }, want ...T) {
	r.Helper()
	got := make([]T, len(want))
	r.ok(memory.Read(got))
	if !slices.Equal(got, want) {
		r.Errorf("got %v, want %v", got, want)
	}
}

// axpy queues y += a*x.
func axpy(s *cuda.Stream, k *cuda.Kernel, y, x cuda.Arg, a float32, n int) error {
	return s.Launch(k, cuda.Linear(n, 32), y, x, cuda.Value(a), cuda.Value(int32(n)))
}

// refused returns the error of a constructor that must fail.
//
//pairlint:takes owner
func refused(owner io.Closer, err error) error {
	if err == nil {
		return owner.Close()
	}
	return err
}

// second returns the error of a call whose result does not matter.
func second[T any](_ T, err error) error { return err }
