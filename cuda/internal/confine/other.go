//go:build !(linux && (amd64 || arm64))

package confine

import "errors"

// Supported says whether the functions of this package can be used.
const Supported = false

// KeepSignals fails on this platform.
func KeepSignals(uintptr) error { return errors.ErrUnsupported }

// Call fails on this platform.
func Call(uintptr, [3]uintptr) (int32, error) { return 0, errors.ErrUnsupported }
