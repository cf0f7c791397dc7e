//go:build unix

// Package rawhandles holds descriptors that a function of another package opens and returns.
// The caller owes them, although that package closes none.
package rawhandles

import (
	"syscall"

	"fixtures/engine/rawhandles/device"
)

// Wrong: a failed read returns with the descriptor open.
func FirstByte(unit string) (byte, error) {
	fd, err := device.Open(unit) // want leak
	if err != nil {
		return 0, err
	}
	var b [1]byte
	if _, err := syscall.Read(fd, b[:]); err != nil {
		return 0, err
	}
	return b[0], syscall.Close(fd)
}

// Right.
func FirstByteClosed(unit string) (byte, error) {
	fd, err := device.Open(unit)
	if err != nil {
		return 0, err
	}
	var b [1]byte
	if _, err := syscall.Read(fd, b[:]); err != nil {
		syscall.Close(fd)
		return 0, err
	}
	return b[0], syscall.Close(fd)
}
