package cuda_test

import (
	"errors"
	"iter"
	"runtime"
	"slices"
	"sync"

	"github.com/pairlint/pairlint/cuda"
)

func testGraphs(r *rig) {
	add, sums := r.kernel("axpy"), r.kernel("sums")
	x, y, totals, joined := upload[float32](r, 0, 0), upload[float32](r, 1, 2), upload[int64](r, 0, 0), r.event()
	indices, err := cuda.NewIndexArray[int32]([]int64{3, 4})
	r.ok(err)
	graph, exec := r.capture(func(s *cuda.Stream) error {
		left, errLeft := s.Fork()
		right, errRight := s.Fork()
		return errors.Join(errLeft, errRight,
			cuda.Fill(left, x, 10), left.Record(joined), s.Wait(joined), axpy(s, add, y.Arg(), x.Arg(), 1, 2),
			// This branch is left for the end of the capture to join.
			right.Launch(sums, cuda.Linear(1, 1), totals.Arg(), cuda.Value([8]int64{5}), indices.ByPointer(), cuda.Value(int32(2))),
			x.Close(), add.Close(), sums.Close(), s.Close())
	})
	holds[float32](r, y, 1, 2)

	again, err := graph.Instantiate()
	r.own(again, err)
	s := r.stream()
	r.ok(graph.Close(), s.LaunchGraph(exec), s.LaunchGraph(exec), exec.Close(), s.LaunchGraph(again), again.Close())
	holds[float32](r, y, 31, 32)
	holds[int64](r, totals, 5, 7)
}

func testCaptureEnds(r *rig) {
	b, own := upload[int32](r, 0), errors.New("the callback's own")
	var lent *cuda.Stream
	capture := func(end func()) error {
		return refused(r.ctx.Capture(func(s *cuda.Stream) error {
			lent = s
			fork, err := s.Fork()
			if err := errors.Join(err, cuda.Fill(fork, b, 1)); err != nil {
				return err
			}
			end()
			return own
		}))
	}
	r.fails("an error", capture(func() {}), own)
	r.fails("the stream afterwards", cuda.Fill(lent, b, 1), cuda.ErrClosed)

	for name, end := range map[string]func(){"a panic": func() { panic(own) }, "Goexit": runtime.Goexit} {
		returned := make(chan bool)
		go func() {
			defer close(returned)
			defer func() { _ = recover() }()
			returned <- capture(end) != nil
		}()
		if <-returned {
			r.Errorf("Capture returned after %s", name)
		}
	}
	_, exec := r.capture(func(s *cuda.Stream) error { return cuda.Fill(s, b, 2) })
	r.ok(r.stream().LaunchGraph(exec))
	holds[int32](r, b, 2)
}

// testCapturePulls has an iter.Pull cross the edge of a capture in each way. Under a
// thread lock, each would end the process.
func testCapturePulls(r *rig) {
	b, values := upload[int32](r, 0, 0, 0), slices.Values([]int32{1, 2, 3})
	outer, stopOuter := iter.Pull(values)
	defer stopOuter()
	var inner func() (int32, bool)
	_, exec := r.capture(func(s *cuda.Stream) error {
		var stopInner func()
		inner, stopInner = iter.Pull(values)
		r.Cleanup(stopInner)
		first, _ := outer()
		return cuda.Fill(s, b.Slice(0, 1), first)
	})
	last, _ := inner()

	// This iterator yields from within its capture.
	var graph *cuda.Graph
	var err error
	lend, end := iter.Pull(func(yield func(*cuda.Stream) bool) {
		graph, err = r.ctx.Capture(func(s *cuda.Stream) error {
			yield(s)
			return nil
		})
	})
	defer end()
	lent, _ := lend()
	r.ok(cuda.Fill(lent, b.Slice(2, 3), last))
	end()
	r.own(graph, err)
	other, err := graph.Instantiate()
	r.own(other, err)
	s := r.stream()
	r.ok(s.LaunchGraph(exec), s.LaunchGraph(other))
	holds[int32](r, b, 1, 0, 1)
}

// testCaptureChangesThread ends a capture on another thread than it began on.
func testCaptureChangesThread(r *rig) {
	var threads sync.WaitGroup
	defer threads.Wait()
	release := make(chan bool)
	defer close(release)
	b := upload[int32](r, 0)
	_, exec := r.capture(func(s *cuda.Stream) error {
		// A new goroutine runs next on the thread of one that waits for it, and these keep theirs.
		for range 8 {
			taken := make(chan bool)
			threads.Go(func() {
				runtime.LockOSThread()
				defer runtime.UnlockOSThread()
				close(taken)
				<-release
			})
			<-taken
		}
		return cuda.Fill(s, b, 1)
	})
	r.ok(r.stream().LaunchGraph(exec))
	holds[int32](r, b, 1)
}

// testCaptureRefusals checks that nothing that is refused breaks the capture.
func testCaptureRefusals(r *rig) {
	outside, before, inside, b := r.stream(), r.event(), r.event(), upload[int32](r, 0)
	_, other := r.capture(func(s *cuda.Stream) error { return cuda.Fill(s, b, 1) })
	r.ok(outside.Record(before))
	r.fails("Fork outside a capture", second(outside.Fork()), cuda.ErrCapture)

	_, exec := r.capture(func(s *cuda.Stream) error {
		r.ok(cuda.Fill(s, b, 2), s.Record(inside))
		for name, err := range map[string]error{
			"Stream.Synchronize":     s.Synchronize(),
			"Stream.Done":            second(s.Done()),
			"LaunchGraph":            s.LaunchGraph(other),
			"AllocAsync":             refused(cuda.AllocAsync[int32](s, 1)),
			"Event.Synchronize":      inside.Synchronize(),
			"Event.Done":             second(inside.Done()),
			"Event.Since":            second(inside.Since(before)),
			"a wait for the outside": s.Wait(before),
			"a wait from outside":    outside.Wait(inside),
		} {
			r.fails(name, err, cuda.ErrCapture)
		}
		return errors.Join(r.ctx.Synchronize(), refused(cuda.Alloc[int32](r.ctx, 1)))
	})
	r.ok(outside.LaunchGraph(exec), outside.Record(inside), inside.Synchronize())
	holds[int32](r, b, 2)
}

// testBesideCapture makes, during a capture, each call that may wait for the device.
// Any goroutine can come to one, through a release that was put off.
func testBesideCapture(r *rig) {
	r.need(cuda.MemoryPoolsSupported)
	r.need(cuda.HostRegisterSupported)
	captured := upload[int32](r, 0)
	_, exec := r.capture(func(capturing *cuda.Stream) error {
		r.ok(cuda.Fill(capturing, captured, 1))
		s, k, x, y := r.stream(), r.kernel("axpy"), pin[float32](r, 2), upload[float32](r, 1)
		r.ok(axpy(s, k, y.Arg(), x.Arg(), 3, 1))
		holds[float32](r, y, 7)
		r.ok(refused(cuda.AllocAsync[byte](s, 1)), refused(cuda.Register(r.ctx, make([]byte, 1<<16))))
		return errors.Join(k.Close(), x.Close(), y.Close(), s.Close())
	})
	r.ok(r.stream().LaunchGraph(exec))
	holds[int32](r, captured, 1)
}
