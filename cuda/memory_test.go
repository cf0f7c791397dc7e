package cuda_test

import (
	"slices"
	"strings"

	"github.com/pairlint/pairlint/cuda"
)

func testCopies(r *rig) {
	s := r.stream()
	host, first, second := pin[int16](r, 1, 2, 3, 4), upload[int16](r, 0, 0, 0, 0), upload[int16](r, 9, 9, 9, 9)
	r.ok(
		cuda.Copy(s, first, host),
		cuda.Copy(s, second.Slice(1, 3), first.Slice(2, 4)),
		cuda.Copy(s, second.Slice(4, 4), first.Slice(0, 0)),
		cuda.Copy(s, host, second),
	)
	// Nothing has waited for the stream: Access and Read must.
	r.ok(host.Access(func(got []int16) error {
		if want := []int16{9, 3, 4, 9}; !slices.Equal(got, want) {
			r.Errorf("got %v, want %v", got, want)
		}
		return nil
	}))
	r.ok(cuda.Fill(s, first, 5), first.Slice(1, 4).Slice(1, 2).Write([]int16{6}))
	holds[int16](r, first, 5, 5, 6, 5)
}

func testFill(r *rig) {
	type point struct{ X, Y, Z float32 }
	fill(r, uint8(7))
	fill(r, int16(-300))
	fill(r, float32(1.5))
	fill(r, int64(0))
	fill(r, 2.75)
	fill(r, point{1, 2, 3})
	fill(r, [3]byte{1, 2, 3})
}

// fill sets all but the ends of a buffer.
func fill[T comparable](r *rig, value T) {
	r.Helper()
	want := make([]T, 13)
	b := upload(r, want...)
	r.ok(cuda.Fill(r.stream(), b.Slice(1, 12), value))
	copy(want[1:], slices.Repeat([]T{value}, 11))
	holds(r, b, want...)
}

// testHostWork has a stream set and copy memory that is not the device's.
func testHostWork(r *rig) {
	s, from, to := r.stream(), pin[float64](r, 0, 0, 0), pin[float64](r, 1, 1, 1)
	r.ok(cuda.Fill(s, from, 2.75), cuda.Fill(s, from.Slice(2, 3), 0), cuda.Copy(s, to, from))
	holds(r, to, 2.75, 2.75, 0)
}

func testEmpty(r *rig) {
	s, b, p := r.stream(), upload[float32](r), pin[float32](r)
	r.ok(cuda.Fill(s, b, 1), cuda.Copy(s, p, b), axpy(s, r.kernel("axpy"), b.Arg(), p.Arg(), 1, b.Len()))
	holds[float32](r, b)
	length := -1
	r.ok(p.Access(func(elements []float32) error {
		length = len(elements)
		return nil
	}))
	if length != 0 {
		r.Errorf("Access lent %d elements", length)
	}
}

func testRegistered(r *rig) {
	r.need(cuda.HostRegisterSupported)
	data := make([]float32, 1<<14)
	data[0], data[1] = 1, 2
	p, err := cuda.Register(r.ctx, data)
	r.own(p, err)
	r.fails("registering twice", refused(cuda.Register(r.ctx, data)), cuda.ErrHostMemoryAlreadyRegistered)

	s, b := r.stream(), upload[float32](r, 0, 0)
	r.ok(cuda.Copy(s, b, p.Slice(0, 2)), axpy(s, r.kernel("axpy"), p.Slice(1, 3).Arg(), b.Arg(), 10, 2))
	r.ok(p.Close())
	if want := []float32{1, 12, 20}; !slices.Equal(data[:3], want) {
		r.Errorf("after Close the slice has %v, want %v", data[:3], want)
	}
	r.ok(refused(cuda.Register(r.ctx, data))) // so Close has unregistered it
}

func testManaged(r *rig) {
	r.need(cuda.ManagedMemory)
	m, err := cuda.AllocManaged[float32](r.ctx, 3)
	r.own(m, err)
	r.ok(m.Access(func(elements []float32) error {
		copy(elements, []float32{1, 2, 3})
		return nil
	}))
	r.ok(axpy(r.stream(), r.kernel("axpy"), m.Arg(), m.Arg(), 2, 3))
	holds[float32](r, m, 3, 6, 9)
}

func testStreamOrdered(r *rig) {
	r.need(cuda.MemoryPoolsSupported)
	home, other, ready := r.stream(), r.stream(), r.event()
	k, sum := r.kernel("axpy"), upload[float32](r, 0, 0)
	allocate := func(value float32) *cuda.Buffer[float32] {
		b, err := cuda.AllocAsync[float32](home, 2)
		r.own(b, err)
		r.ok(cuda.Fill(home, b, value))
		return b
	}
	for i := range 3 {
		b := allocate(float32(i + 1))
		r.ok(axpy(home, k, sum.Arg(), b.Arg(), 1, 2), b.Close())
	}
	holds[float32](r, allocate(5), 5, 5)

	// This one is freed in a stream that is closed, after the work of another.
	shared := allocate(10)
	r.ok(home.Record(ready), other.Wait(ready), axpy(other, k, sum.Arg(), shared.Arg(), 1, 2))
	r.ok(shared.Close(), home.Close())
	holds[float32](r, sum, 16, 16)
}

func testOutOfMemory(r *rig) {
	_, total, err := r.ctx.MemoryInfo()
	r.ok(err)
	err = refused(cuda.Alloc[byte](r.ctx, int(64*total)))
	r.fails("too much memory", err, cuda.ErrOutOfMemory)
	if err != nil && !strings.Contains(err.Error(), "cuMemAlloc_v2: CUDA_ERROR_OUT_OF_MEMORY") {
		r.Errorf("%q does not name the call and the error", err)
	}
	holds(r, upload(r, 1), 1) // It is not sticky.
}
