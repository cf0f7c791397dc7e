//go:build !((darwin || linux || windows) && (amd64 || arm64))

package cudatest

import (
	"errors"

	"github.com/pairlint/pairlint/cuda/internal/api"
)

func threadIdentity() (func() uintptr, error) { return nil, errors.ErrUnsupported }

// No Simulator can be started here, so nothing asks for a callback.

func callback(*api.Symbol) uintptr { return 0 }
