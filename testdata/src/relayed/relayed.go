// Package relayed holds acquires whose status reaches its test by some detour.
package relayed

/*
#include <stdlib.h>
static int cudaMalloc(void **p, size_t n) { return 0; }
static int cudaFree(void *p) { return 0; }
*/
import "C"

import (
	"errors"
	"os"
	"unsafe"
)

var byCode = map[C.int]error{2: errors.New("out of memory")}

func errorOf(code C.int) error { return byCode[code] }

// Right.
func ThroughATable() error {
	var p unsafe.Pointer
	if err := errorOf(C.cudaMalloc(&p, 8)); err != nil {
		return err
	}
	return errorOf(C.cudaFree(p))
}

type device struct{ err error }

func (d *device) note(code C.int) { d.err = errorOf(code) }

// Right.
func (d *device) ThroughAField() {
	var p unsafe.Pointer
	if d.note(C.cudaMalloc(&p, 8)); d.err != nil {
		return
	}
	C.cudaFree(p)
}

func (d *device) SecondFails() {
	var p, q unsafe.Pointer
	if d.note(C.cudaMalloc(&p, 8)); d.err != nil { // want leak
		return
	}
	if d.note(C.cudaMalloc(&q, 8)); d.err != nil {
		return
	}
	C.cudaFree(p)
	C.cudaFree(q)
}

var translate func(error) error

// Right.
func ThroughAHook(path string) error {
	f, err := os.Open(path)
	if err := translate(err); err != nil {
		return err
	}
	return f.Close()
}

var failed func(error) bool

func ThroughAPredicate(path string) {
	f, err := os.Open(path) // undecided
	if failed(err) {
		return
	}
	f.Close()
}

type opened struct {
	file *os.File
	err  error
}

func open(path string) opened {
	f, err := os.Open(path)
	return opened{f, err}
}

// Right.
func ThroughAStruct(path string) error {
	o := open(path)
	if o.err != nil {
		return o.err
	}
	return o.file.Close()
}
