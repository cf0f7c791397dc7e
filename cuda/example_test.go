package cuda_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/cudatest"
	"github.com/pairlint/pairlint/handle"
)

const gatherSource = `
struct Shape { int v[8]; };

extern "C" __global__ void gather(float *out, const float *in, Shape shape, const long long *strides, int rank, int n) {
	int i = blockIdx.x * blockDim.x + threadIdx.x;
	if (i >= n) return;
	long long from = 0;
	for (int d = rank - 1, rest = i; d >= 0; rest /= shape.v[d--]) from += rest % shape.v[d] * strides[d];
	out[i] = in[from];
}`

// gatherInGo is what the simulator runs for it.
func gatherInGo(l *cudatest.Launch, out, in []float32, shape [8]int32, strides []int64, rank, n int32) {
	for i := range min(int32(l.Threads()), n) {
		from, rest := int64(0), i
		for d := rank - 1; d >= 0; d-- {
			from += int64(rest%shape[d]) * strides[d]
			rest /= shape[d]
		}
		out[i] = in[from]
	}
}

// compileGather returns the kernel's image for a device.
func compileGather(device cuda.Device, nvrtc string) (_ []byte, err error) {
	arch, err := device.Arch()
	if err != nil {
		return nil, err
	}
	var s handle.Scope
	defer s.CloseInto(&err)
	compiler, err := cuda.LoadCompiler(nvrtc)
	if err != nil {
		return nil, err
	}
	s.Add(compiler)
	program, err := compiler.Compile(cuda.Source{Name: "gather.cu", Text: gatherSource, Arch: arch})
	if err != nil {
		return nil, err
	}
	s.Add(program)
	return program.Image()
}

// transpose uploads a matrix from pinned memory, transposes it, and reads it back.
func transpose(ctx *cuda.Context, gather *cuda.Kernel, matrix []float32, rows, columns int64) (_ []float32, err error) {
	shape, err := cuda.NewIndexArray[int32]([]int64{columns, rows})
	if err != nil {
		return nil, err
	}
	strides, err := cuda.NewIndexArray[int64]([]int64{1, columns})
	if err != nil {
		return nil, err
	}

	var s handle.Scope
	defer s.CloseInto(&err)
	stream, err := ctx.NewStream()
	if err != nil {
		return nil, err
	}
	s.Add(stream)
	n := len(matrix)
	host, err := cuda.AllocPinned[float32](ctx, n)
	if err != nil {
		return nil, err
	}
	s.Add(host)
	device, err := cuda.Alloc[float32](ctx, 2*n)
	if err != nil {
		return nil, err
	}
	s.Add(device)
	in, out := device.Slice(0, n), device.Slice(n, 2*n)

	if err := host.Write(matrix); err != nil {
		return nil, err
	}
	if err := cuda.Copy(stream, in, host); err != nil {
		return nil, err
	}
	err = stream.Launch(gather, cuda.Linear(n, 128),
		out.Arg(), in.Arg(), shape.ByValue(), strides.ByPointer(), cuda.Value(int32(shape.Len())), cuda.Value(int32(n)))
	if err != nil {
		return nil, err
	}
	result := make([]float32, n)
	return result, out.Read(result) // Read waits for the launch.
}

// run is the whole program. On a GPU, both paths are "".
func run(driver, nvrtc string) (_ []float32, err error) {
	var s handle.Scope
	defer s.CloseInto(&err)
	ctx, err := cuda.OpenWith(driver, 0)
	if err != nil {
		return nil, err
	}
	s.Add(ctx)
	image, err := compileGather(ctx.Device(), nvrtc)
	if err != nil {
		return nil, err
	}
	module, err := ctx.LoadModule(image)
	if err != nil {
		return nil, err
	}
	s.Add(module)
	gather, err := module.Kernel("gather")
	if err != nil {
		return nil, err
	}
	s.Add(gather)
	return transpose(ctx, gather, []float32{1, 2, 3, 4, 5, 6}, 2, 3)
}

// This transposes a matrix on the simulator, and then has each driver call fail in turn.
func Example() {
	config := cudatest.Config{Kernels: map[string]cudatest.Kernel{"gather": cudatest.Func(gatherInGo)}}
	sim, err := cudatest.Start(config)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { fmt.Println("left behind:", sim.Close()) }()
	fmt.Println(run(sim.Path(), sim.Path()))

	fmt.Println("sweep:", cudatest.Sweep(config, func(sim *cudatest.Simulator) error {
		_, err := run(sim.Path(), sim.Path())
		return err
	}))
	// Output:
	// [1 4 2 5 3 6] <nil>
	// sweep: <nil>
	// left behind: <nil>
}

func ExampleResult() {
	err := fmt.Errorf("loading the weights: %w", cuda.ErrOutOfMemory)
	if result, ok := errors.AsType[cuda.Result](err); ok {
		fmt.Println(result, errors.Is(err, cuda.ErrOutOfMemory), result.Sticky())
	}
	// Output: CUDA_ERROR_OUT_OF_MEMORY (2) true false
}

func ExampleNewIndexArray() {
	shape, err := cuda.NewIndexArray[int32]([]int64{2, 3})
	fmt.Println(shape.Values(), err)
	_, err = cuda.NewIndexArray[int32]([]int64{2, 1 << 40})
	fmt.Println(err)
	// Output:
	// [2 3] <nil>
	// cuda: wrong size: index 1 is 1099511627776, which does not fit 32 bits
}
