// Package handed gives handles to new owners in roundabout ways.
package handed

import (
	"io"
	"os"

	"fixtures/handed/kit"
)

// Right: an option that is a function passes the file on.
func Input(name string) (*kit.Server, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return kit.New(kit.WithInput(f)), nil
}

// Right: so does one that is a struct.
func Output(name string) (*kit.Server, error) {
	f, err := os.Create(name)
	if err != nil {
		return nil, err
	}
	return kit.New(kit.WithOutput(f)), nil
}

// Wrong: a reader is no option.
func Count(name string) ([]byte, error) {
	f, err := os.Open(name) // want leak
	if err != nil {
		return nil, err
	}
	return io.ReadAll(kit.Counted(f))
}

type region struct{ f *os.File }

func (r region) Unmap() error { return r.f.Close() }

// Right: the span releases each element.
func Map(name string) (*kit.Span, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	return kit.NewSpan([]kit.Region{region{f}}), nil
}

func sizes(f *os.File) func(yield func(int) bool) {
	return func(yield func(int) bool) {
		defer f.Close()
		yield(0)
	}
}

// Right: the iterator that closes the file is inside the one that is returned.
func Doubled(name string) func(yield func(int) bool) {
	f, err := os.Open(name)
	if err != nil {
		return nil
	}
	return kit.Map(sizes(f), func(n int) int { return 2 * n })
}

func ring() {}

// Right: where there is no error there is a hub, which has the file.
func Hub(name string) error {
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	h, err := kit.NewHub(kit.HubConfig{Notify: ring, File: f})
	if err != nil {
		f.Close()
		return err
	}
	return h.Close()
}
