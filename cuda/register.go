package cuda

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// Register page-locks memory that the caller has already, in Go or in C. The caller
// owns the Pinned, and lends it data: until Close has returned, and any graph that
// uses it is closed, touch the elements only through the Pinned.
//
//pairlint:acquire
func Register[T any](c *Context, data []T) (*Pinned[T], error) {
	size, err := byteCount[T](len(data))
	if err != nil {
		return nil, err
	}
	if len(data) == 0 {
		return nil, fmt.Errorf("%w: cannot register an empty slice", ErrSize)
	}
	span := Span[T]{host: data[:len(data):len(data)], length: len(data)}
	ref, err := c.build(func(r *resource, s *handle.Scope) error {
		pinUntilClosed(s, data)
		r.raw, r.host = api.Address(data), true
		return r.ctx.do(func() error {
			if err := r.ctx.call(api.MemHostRegister, native.Slice(data), native.Int(size), native.Int(api.HostRegisterDeviceMap)); err != nil {
				return err
			}
			s.Defer(r.ctx.releaser(api.MemHostUnregister, r.raw))
			return r.deviceAddress(&span.addr)
		})
	})
	if err != nil {
		return nil, err
	}
	span.owner = loan{ref, "Pinned"}
	return &Pinned[T]{span: span, registered: true}, nil
}

// pinners has the Pinner of each registration. The collector ends the program if it
// finds one that still pins, and a leak is to be reported, not to crash.
var pinners sync.Map

// pinUntilClosed keeps Go memory where it is until s is closed.
func pinUntilClosed[T any](s *handle.Scope, data []T) {
	pinner := new(runtime.Pinner)
	pinners.Store(pinner, true)
	s.Defer(func() error {
		pinner.Unpin()
		pinners.Delete(pinner)
		return nil
	})
	pinner.Pin(unsafe.SliceData(data))
}
