package cuda

import (
	"fmt"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/handle"
)

// A Runtime owns a binding to the releasers of the runtime API, which the driver's
// library does not have. It is for [FromRuntime], and is safe for concurrent use.
type Runtime struct {
	ref *handle.Ref[library]
}

// LoadRuntime loads the libcudart that the caller's other code uses, by its path or by
// a name such as "libcudart.so.13". The caller owns the Runtime.
//
//pairlint:acquire
func LoadRuntime(path string) (*Runtime, error) {
	if path == "" {
		return nil, fmt.Errorf("%w: LoadRuntime needs the name of the libcudart that makes the handles", ErrArgument)
	}
	ref, err := loadLibrary(api.Runtime, path)
	if err != nil {
		return nil, err
	}
	return &Runtime{ref}, nil
}

// Close gives the binding up; it lasts while any Handle needs it.
//
//pairlint:release repeat
func (r *Runtime) Close() error { return orZero(r).ref.Close() }
