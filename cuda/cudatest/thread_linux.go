//go:build amd64 || arm64

package cudatest

import "syscall"

// threadIdentity returns a function that names the calling OS thread. Unlike
// pthread_self, gettid is no foreign call, and so hides no race.
func threadIdentity() (func() uintptr, error) {
	return func() uintptr { return uintptr(syscall.Gettid()) }, nil
}
