// Package writerreset reuses gzip writers. Reset starts a new stream, which is owed a Close, and makes a closed writer usable.
package writerreset

import (
	"compress/gzip"
	"io"
	"sync"
)

// Right: the new writer has no output yet.
var writers = sync.Pool{New: func() any { return gzip.NewWriter(io.Discard) }}

// Wrong: the stream is not finished before the writer goes back.
func Pooled(w io.Writer, data []byte) error {
	zw := writers.Get().(*gzip.Writer)
	defer writers.Put(zw)
	zw.Reset(w) // beyond
	_, err := zw.Write(data)
	return err
}

// Right: it is closed.
func PooledClosed(w io.Writer, data []byte) error {
	zw := writers.Get().(*gzip.Writer)
	defer writers.Put(zw)
	zw.Reset(w)
	if _, err := zw.Write(data); err != nil {
		return err
	}
	return zw.Close()
}

// Wrong: the second stream is not finished.
func Both(a, b io.Writer, data []byte) error {
	zw := gzip.NewWriter(a)
	zw.Write(data)
	if err := zw.Close(); err != nil {
		return err
	}
	zw.Reset(b) // want leak
	_, err := zw.Write(data)
	return err
}

// Right: writing after Close and Reset is allowed, and both streams end.
func BothClosed(a, b io.Writer, data []byte) error {
	zw := gzip.NewWriter(a)
	zw.Write(data)
	if err := zw.Close(); err != nil {
		return err
	}
	zw.Reset(b)
	zw.Write(data)
	return zw.Close()
}

// Right: with no outputs, nothing was begun.
func Each(outs []io.Writer, data []byte) error {
	zw := gzip.NewWriter(nil)
	for _, w := range outs {
		zw.Reset(w)
		zw.Write(data)
		if err := zw.Close(); err != nil {
			return err
		}
	}
	return nil
}
