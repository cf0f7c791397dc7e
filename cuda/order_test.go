package cuda_test

import (
	"errors"
	"testing"

	"github.com/pairlint/pairlint/cuda"
)

// TestMissingWaitShows has one stream set a value that another copies. The simulator
// must give the stale one unless they are ordered, even if the first is waited for first.
func TestMissingWaitShows(t *testing.T) {
	type work func(producer, consumer *cuda.Stream) error
	captured := func(r *rig, f func(origin, fork *cuda.Stream) error) {
		_, exec := r.capture(func(origin *cuda.Stream) error {
			fork, err := origin.Fork()
			return errors.Join(err, f(origin, fork))
		})
		r.ok(r.stream().LaunchGraph(exec))
	}
	for name, run := range map[string]func(*rig, work){
		"streams": func(r *rig, f work) {
			producer, consumer := r.stream(), r.stream()
			r.ok(f(producer, consumer), producer.Synchronize())
		},
		"into a fork": func(r *rig, f work) { captured(r, f) },
		"out of a fork": func(r *rig, f work) {
			captured(r, func(origin, fork *cuda.Stream) error { return f(fork, origin) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := simulated(t, machine())
			for ordered, want := range map[bool]int32{false: 1, true: 2} {
				value, seen, ready := upload[int32](r, 1), upload[int32](r, 0), r.event()
				run(r, func(producer, consumer *cuda.Stream) error {
					r.ok(cuda.Fill(producer, value, 2))
					if ordered {
						r.ok(producer.Record(ready), consumer.Wait(ready))
					}
					return cuda.Copy(consumer, seen, value)
				})
				holds(r, seen, want)
			}
		})
	}
}

func TestWaitThroughAThirdStreamOrders(t *testing.T) {
	r := simulated(t, machine())
	first, middle, last, e := r.stream(), r.stream(), r.stream(), r.event()
	value, seen := upload[int32](r, 1), upload[int32](r, 0)
	r.ok(cuda.Fill(first, value, 2), first.Record(e), middle.Wait(e), middle.Record(e), last.Wait(e))
	r.ok(cuda.Copy(last, seen, value), first.Synchronize())
	holds[int32](r, seen, 2)
}
