// Package stringslices: C strings are stored in two local slices that are only lent to C.
package stringslices

/*
#include <stdlib.h>
static int engine_tune(int n, char **names, char **values) { return names[0][0] == 0; }
*/
import "C"

import (
	"errors"
	"unsafe"
)

type Setting struct{ Name, Value string }

func check(rc C.int) error {
	if rc != 0 {
		return errors.New("setting rejected")
	}
	return nil
}

func Tune(settings []Setting) (err error) {
	n := len(settings)
	if n == 0 {
		return nil
	}
	names := make([]*C.char, n)
	values := make([]*C.char, n)
	for i, s := range settings {
		names[i] = C.CString(s.Name)   // want leak
		values[i] = C.CString(s.Value) // want leak
	}
	err = check(C.engine_tune(C.int(n), &names[0], &values[0]))
	return
}

func Configure(settings []Setting) (err error) {
	n := len(settings)
	if n == 0 {
		return nil
	}
	names := make([]*C.char, n)
	values := make([]*C.char, n)
	for i, s := range settings {
		names[i] = C.CString(s.Name)
		values[i] = C.CString(s.Value)
	}
	err = check(C.engine_tune(C.int(n), &names[0], &values[0]))
	for i := range names {
		C.free(unsafe.Pointer(names[i]))
		C.free(unsafe.Pointer(values[i]))
	}
	return
}
