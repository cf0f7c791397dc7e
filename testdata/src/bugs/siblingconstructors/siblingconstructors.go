// Package siblingconstructors: of two sibling constructors one closes the file when it fails and one does not.
package siblingconstructors

import (
	"errors"
	"io"
	"os"
)

func expect(f *os.File, magic byte) error {
	var b [1]byte
	if _, err := f.ReadAt(b[:], 0); err != nil {
		return err
	}
	if b[0] != magic {
		return errors.New("wrong magic")
	}
	return nil
}

type catalog struct{ f *os.File }

func (c *catalog) Close() error { return c.f.Close() }

func newCatalog(f *os.File) (*catalog, error) {
	if err := expect(f, 'C'); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return &catalog{f}, nil
}

type payload struct{ f *os.File }

func (p *payload) Close() error { return p.f.Close() }

func newPayload(f *os.File) (*payload, error) {
	if err := expect(f, 'P'); err != nil {
		return nil, err
	}
	return &payload{f}, nil
}

func Mount(path string, isCatalog bool) (io.Closer, error) {
	f, err := os.Open(path) // want leak
	if err != nil {
		return nil, err
	}
	if isCatalog {
		c, err := newCatalog(f)
		if err != nil {
			return nil, err
		}
		return c, nil
	}
	p, err := newPayload(f)
	if err != nil {
		return nil, err
	}
	return p, nil
}

func Attach(path string, isCatalog bool) (io.Closer, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if isCatalog {
		c, err := newCatalog(f)
		if err != nil {
			return nil, err
		}
		return c, nil
	}
	p, err := newPayload(f)
	if err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return p, nil
}
