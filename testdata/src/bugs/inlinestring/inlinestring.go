// Package inlinestring: a C string is made inside a nested call and never named.
package inlinestring

/*
#include <stdlib.h>
static const char *volume_mount_point(int table, const char *label) {
	return label[0] == 'r' ? "/" : "/mnt";
}
*/
import "C"

import "unsafe"

type Table struct{ id C.int }

func (t *Table) MountPoint(label string) string {
	if label == "" {
		label = "root"
	}
	return C.GoString(C.volume_mount_point(t.id, C.CString(label))) // want leak
}

func (t *Table) Location(label string) string {
	if label == "" {
		label = "root"
	}
	clabel := C.CString(label)
	defer C.free(unsafe.Pointer(clabel))
	return C.GoString(C.volume_mount_point(t.id, clabel))
}
