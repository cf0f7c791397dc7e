// Package readers holds files that are given to something as a plain reader.
package readers

import (
	"compress/gzip"
	"io"
	"os"
)

// Closing a gzip.Reader does not close what it reads.
func Unzipped(path string) (io.ReadCloser, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return nil, err
	}
	z, err := gzip.NewReader(f)
	if err != nil {
		f.Close()
		return nil, err
	}
	return z, nil
}

func Unclosable(path string) (io.ReadCloser, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return nil, err
	}
	return io.NopCloser(f), nil
}

func Head(path string) (io.Reader, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return nil, err
	}
	return io.LimitReader(f, 512), nil
}

// Right: the result holds the file a second time, as a closer.
func ClosableHead(path string) (io.ReadCloser, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return struct {
		io.Reader
		io.Closer
	}{io.LimitReader(f, 512), f}, nil
}

type head struct{ limited io.Reader }

func (h *head) Close() error { return h.limited.(*io.LimitedReader).R.(io.Closer).Close() }

// Right: the owner takes the file out again.
func RecoveredHead(path string) (io.Closer, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &head{io.LimitReader(f, 512)}, nil
}
