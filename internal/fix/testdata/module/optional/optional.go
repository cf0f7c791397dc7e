// Package optional has a handle that can be nil although its acquire succeeds.
package optional

import "io"

type Directory interface {
	// Load returns the data, and a closer that the caller must close, if there is one.
	Load(id int) ([]byte, io.Closer, error)
}

type Segment struct{ closer io.Closer }

func (s *Segment) Close() error { return s.closer.Close() }

func Parse(d Directory, parse func([]byte) error) (*Segment, error) {
	data, closer, err := d.Load(1)
	if err != nil {
		return nil, err
	}
	if err := parse(data); err != nil {
		if closer != nil {
			closer.Close()
		}
		return nil, err
	}
	return &Segment{closer}, nil
}

func Measure(d Directory) (int, error) {
	data, closer, err := d.Load(1)
	if err != nil {
		return 0, err
	}
	if len(data) == 0 {
		return 0, io.EOF
	}
	if closer != nil {
		closer.Close()
	}
	return len(data), nil
}
