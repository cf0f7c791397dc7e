// Package returnclosed returns a value whose release it has deferred. The mark is on the return.
package returnclosed

import (
	"bufio"
	"bytes"
	"io"

	"fixtures/lifetimes/returnclosed/pack"
)

// Wrong: the caller gets a closed file.
func Body(name string) (*pack.File, error) {
	p, err := pack.Open(name)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	if err := p.Skip(16); err != nil {
		return nil, err
	}
	return p, nil // want use-after-release
}

// Right: it is closed only on failure.
func BodyOpen(name string) (_ *pack.File, err error) {
	p, err := pack.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			p.Close()
		}
	}()
	if err := p.Skip(16); err != nil {
		return nil, err
	}
	return p, nil
}

// Wrong: the reader has read nothing yet, and its source is closed.
func Reader(name string) (io.Reader, error) {
	p, err := pack.Open(name)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	return bufio.NewReader(p), nil // want use-after-release
}

// Right: the reader is over a copy.
func ReaderCopied(name string) (io.Reader, error) {
	p, err := pack.Open(name)
	if err != nil {
		return nil, err
	}
	defer p.Close()
	data, err := io.ReadAll(p)
	return bytes.NewReader(data), err
}
