package cuda_test

import (
	"errors"
	"strings"

	"github.com/pairlint/pairlint/cuda"
)

func testEvents(r *rig) {
	producer, consumer, start, filled := r.stream(), r.stream(), r.event(), r.event()
	if done, err := filled.Done(); !done || err != nil {
		r.Errorf("an event that was never recorded: %v, %v", done, err)
	}
	r.fails("timing it", second(filled.Since(start)), cuda.ErrArgument)

	b, host := upload[int32](r, 0, 0), pin[int32](r, 0, 0)
	r.ok(producer.Record(start), cuda.Fill(producer, b, 4), producer.Record(filled))
	r.ok(consumer.Wait(filled), cuda.Copy(consumer, host, b))
	for done := false; !done; {
		var err error
		done, err = consumer.Done()
		r.ok(err)
	}
	holds[int32](r, host, 4, 4)

	r.ok(filled.Synchronize(), r.ctx.Synchronize())
	if elapsed, err := filled.Since(start); elapsed < 0 || err != nil {
		r.Errorf("Since: %v, %v", elapsed, err)
	}
}

func testForeignWork(r *rig) {
	s, b := r.stream(), upload[int32](r, 0)
	own := errors.New("the callback's own")
	r.fails("Context.Do", r.ctx.Do(func(context uintptr) error {
		if context == 0 {
			r.Error("the context is null")
		}
		return own
	}), own)
	r.ok(s.Do(func(stream uintptr) error {
		if stream == 0 {
			r.Error("the stream is the default one")
		}
		return cuda.Fill(s, b, 3) // The stream is not locked.
	}, b))
	holds[int32](r, b, 3)
	r.fails("closing the stream meanwhile", s.Do(func(uintptr) error { return s.Close() }, b), cuda.ErrClosed)
}

func testIndexArrays(r *rig) {
	s, k, out := r.stream(), r.kernel("sums"), upload(r, make([]int64, 2*600)...)
	var want []int64
	launch := func(wide, narrow []int64, sums ...int64) {
		w, errWide := cuda.NewIndexArray[int64](wide)
		n, errNarrow := cuda.NewIndexArray[int32](narrow)
		r.ok(errWide, errNarrow)
		r.ok(s.Launch(k, cuda.Linear(1, 1), out.Slice(len(want), len(want)+2).Arg(), w.ByValue(), n.ByPointer(), cuda.Value(int32(n.Len()))))
		want = append(want, sums...)
	}
	launch(nil, nil, 0, -1)
	launch([]int64{}, []int64{}, 0, 0)
	launch([]int64{1 << 40, 1, 1, 1, 1, 1, 1, -2}, []int64{-5, 2}, 1<<40+4, -3)
	long := make([]int64, 5000)
	long[0], long[len(long)-1] = 1, 2
	launch(nil, long, 0, 3)
	// More than a slab has slots, with no wait: none may be reused too soon.
	for i := int64(0); len(want) < out.Len(); i++ {
		launch([]int64{i}, []int64{i, i}, i, 2*i)
	}
	holds(r, out, want...)
}

func testStructArgument(r *rig) {
	s, b := r.stream(), upload[float32](r, 1, -2, 3)
	addr, err := b.Slice(1, 3).Addr()
	r.ok(err)
	k, arg := r.kernel("negate"), cuda.Value(view{uint64(addr), 2}).Needs(b)
	r.ok(s.Launch(k, cuda.Linear(2, 32), arg))
	holds[float32](r, b, 1, 2, -3)
	r.ok(s.Launch(k, cuda.Linear(2, 32), arg), b.Close(), s.Synchronize()) // Only Needs keeps b alive.
}

func testSharedMemory(r *rig) {
	most, err := r.ctx.Device().Attribute(cuda.MaxSharedMemoryPerBlockOptin)
	r.ok(err)
	if most <= 48<<10 {
		r.Skip("the device has no more shared memory to ask for")
	}
	s, k, b := r.stream(), r.kernel("reverse"), upload[float32](r, 1, 2, 3)
	config := cuda.Config{Grid: cuda.Dim{X: 1}, Block: cuda.Dim{X: 3}, SharedMemory: most}
	r.fails("before the attribute is raised", s.Launch(k, config, b.Arg()), cuda.ErrInvalidValue)
	r.ok(k.SetAttribute(cuda.KernelMaxDynamicShared, most), s.Launch(k, config, b.Arg()))
	holds[float32](r, b, 3, 2, 1)
	if got, err := k.Attribute(cuda.KernelMaxDynamicShared); got != most || err != nil {
		r.Errorf("the attribute is %d, %v; want %d", got, err, most)
	}
}

func testGlobals(r *rig) {
	m := r.module()
	r.fails("a missing variable", refused(cuda.Global[int32](m, "missing")), cuda.ErrNotFound)
	r.fails("a type that does not divide it", refused(cuda.Global[[3]int32](m, "counters")), cuda.ErrSize)
	err := refused(m.Kernel("missing"))
	if !errors.Is(err, cuda.ErrNotFound) || !strings.Contains(err.Error(), `"missing"`) {
		r.Errorf("a missing kernel: %v", err)
	}
	counters, err := cuda.Global[int32](m, "counters")
	r.own(counters, err)
	k, err := m.Kernel("count")
	r.own(k, err)
	r.ok(m.Close(), counters.Write([]int32{10, 10, 10, 10}), r.stream().Launch(k, cuda.Linear(4, 4)), k.Close())
	holds[int32](r, counters, 10, 11, 12, 13)
}

func testBadImages(r *rig) {
	r.fails("no image", refused(r.ctx.LoadModule(nil)), cuda.ErrArgument)
	r.fails("part of a cubin", refused(r.ctx.LoadModule([]byte("\x7fELF\x02\x01"))), cuda.ErrInvalidImage)
	r.fails("part of a fatbin", refused(r.ctx.LoadModule([]byte("\x50\xed\x55\xba\x01\x00\x10\x00\xff\x00\x00\x00\x00\x00\x00\x00"))), cuda.ErrInvalidImage)
	err := refused(r.ctx.LoadModule([]byte("this is no device code")))
	if !errors.Is(err, cuda.ErrInvalidImage) && !errors.Is(err, cuda.ErrInvalidPTX) {
		r.Errorf("text that is not PTX: %v", err)
	}
}
