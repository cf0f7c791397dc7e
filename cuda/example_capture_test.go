package cuda_test

import (
	"fmt"
	"log"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/handle"
)

func replay(sim *cudatest.Simulator) (err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	ctx, err := sim.Open(0)
	if err != nil {
		return err
	}
	s.Add(ctx)
	data, err := cuda.AllocManaged[int32](ctx, 4)
	if err != nil {
		return err
	}
	s.Add(data)

	graph, err := ctx.Capture(func(stream *cuda.Stream) error {
		branch, err := stream.Fork()
		if err != nil {
			return err
		}
		if err := cuda.Fill(branch, data.Slice(0, 2), 1); err != nil {
			return err
		}
		return cuda.Fill(stream, data.Slice(2, 4), 2)
	})
	if err != nil {
		return err
	}
	s.Add(graph)
	exec, err := graph.Instantiate()
	if err != nil {
		return err
	}
	s.Add(exec)
	stream, err := ctx.NewStream()
	if err != nil {
		return err
	}
	s.Add(stream)

	if err := stream.LaunchGraph(exec); err != nil {
		return err
	}
	return data.Access(func(elements []int32) error {
		_, err := fmt.Println(elements)
		return err
	})
}

func ExampleContext_Capture() {
	sim, err := cudatest.Start(cudatest.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { fmt.Println(sim.Close()) }()
	fmt.Println(replay(sim))
	// Output:
	// [1 1 2 2]
	// <nil>
	// <nil>
}
