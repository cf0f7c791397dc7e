// Package outonfailure: a C shim allocates its out parameter and can still report failure.
package outonfailure

/*
#include <stdlib.h>
static int card_read(int slot, unsigned char *buf, unsigned long *n) {
	*n = 8;
	return buf != NULL && slot == 3;
}
static int card_snapshot(int slot, unsigned char **buf, unsigned long *n) {
	int rc = card_read(slot, NULL, n);
	if (rc) return rc;
	*buf = calloc(*n, 1);
	if (!*buf) return 2;
	return card_read(slot, *buf, n);
}
*/
import "C"

import "unsafe"

type Status int

func (Status) Error() string { return "card failure" }

func asError(rc C.int) error {
	if rc == 0 {
		return nil
	}
	return Status(rc)
}

func Snapshot(slot int) ([]byte, error) {
	var (
		buf *C.uchar
		n   C.ulong
	)
	rc := C.card_snapshot(C.int(slot), &buf, &n) // want leak
	if asError(rc) != nil {
		return nil, asError(rc)
	}
	out := C.GoBytes(unsafe.Pointer(buf), C.int(n))
	C.free(unsafe.Pointer(buf))
	return out, nil
}

func Dump(slot int) ([]byte, error) {
	var (
		buf *C.uchar
		n   C.ulong
	)
	rc := C.card_snapshot(C.int(slot), &buf, &n)
	defer C.free(unsafe.Pointer(buf))
	if asError(rc) != nil {
		return nil, asError(rc)
	}
	return C.GoBytes(unsafe.Pointer(buf), C.int(n)), nil
}
