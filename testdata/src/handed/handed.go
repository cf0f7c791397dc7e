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
