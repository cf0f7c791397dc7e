// Package integerhandle: an integer handle is returned on success and forgotten on two later failures.
package integerhandle

/*
#include <stdint.h>
static int fleet_create(int daemon, uintptr_t *out) { *out = 7; return daemon < 0; }
static int fleet_add(uintptr_t f, unsigned dev) { return dev > 7; }
static int fleet_sample(uintptr_t f, int hz) { return hz <= 0; }
static int fleet_destroy(int daemon, uintptr_t f) { return 0; }
*/
import "C"

import "fmt"

var daemon C.int

type Fleet struct{ id C.uintptr_t }

func status(rc C.int) error {
	if rc == 0 {
		return nil
	}
	return fmt.Errorf("status %d", int(rc))
}

func NewFleet() (f Fleet, err error) {
	var id C.uintptr_t
	rc := C.fleet_create(daemon, &id)
	if err = status(rc); err != nil {
		return f, fmt.Errorf("create: %w", err)
	}
	return Fleet{id}, nil
}

func DeleteFleet(f Fleet) error { return status(C.fleet_destroy(daemon, f.id)) }

func enrol(f Fleet, dev uint) error { return status(C.fleet_add(f.id, C.uint(dev))) }

func Monitor(dev uint, hz int) (out Fleet, err error) {
	f, err := NewFleet() // want leak
	if err != nil {
		return out, err
	}
	err = enrol(f, dev)
	if err != nil {
		return out, err
	}
	if err = status(C.fleet_sample(f.id, C.int(hz))); err != nil {
		return out, fmt.Errorf("sample: %w", err)
	}
	return f, nil
}

func Observe(dev uint, hz int) (out Fleet, err error) {
	f, err := NewFleet()
	if err != nil {
		return out, err
	}
	defer func() {
		if err != nil {
			_ = DeleteFleet(f)
		}
	}()
	err = enrol(f, dev)
	if err != nil {
		return out, err
	}
	if err = status(C.fleet_sample(f.id, C.int(hz))); err != nil {
		return out, fmt.Errorf("sample: %w", err)
	}
	return f, nil
}
