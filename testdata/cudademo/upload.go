// Package cudademo is the demo again, on package cuda.
package cudademo

import "github.com/pairlint/pairlint/cuda"

// Upload closes its staging buffer on every return, but not if launch panics.
func Upload(ctx *cuda.Context, stream *cuda.Stream, scale *cuda.Kernel, samples []float32) error {
	buf, err := cuda.AllocPinned[float32](ctx, len(samples)) // want panic-leak
	if err != nil {
		return err
	}
	if err := buf.Write(samples); err != nil {
		buf.Close()
		return err
	}
	launch(stream, scale, buf)
	return buf.Close()
}

// UploadMended defers the Close. The launch keeps the buffer alive until it has run.
func UploadMended(ctx *cuda.Context, stream *cuda.Stream, scale *cuda.Kernel, samples []float32) error {
	buf, err := cuda.AllocPinned[float32](ctx, len(samples))
	if err != nil {
		return err
	}
	defer buf.Close()
	if err := buf.Write(samples); err != nil {
		return err
	}
	launch(stream, scale, buf)
	return nil
}

func launch(stream *cuda.Stream, scale *cuda.Kernel, data *cuda.Pinned[float32]) {
	if err := stream.Launch(scale, cuda.Linear(data.Len(), 256), data.Arg(), cuda.Value(int32(data.Len()))); err != nil {
		panic(err)
	}
}
