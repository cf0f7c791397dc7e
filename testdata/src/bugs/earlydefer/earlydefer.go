// Package earlydefer: a deferred free takes its argument before the C call fills it in.
package earlydefer

/*
#include <stdlib.h>
#include <string.h>
static int plugin_attach(const char *path, const char *symbol, char **why) {
	if (path[0] == '/') return 0;
	*why = strdup("path is not absolute");
	return 1;
}
static void plugin_text_free(void *p) { free(p); }
*/
import "C"

import (
	"errors"
	"unsafe"
)

func Attach(path string, symbol *string) error {
	cpath := C.CString(path)
	defer C.free(unsafe.Pointer(cpath))

	var csym *C.char
	if symbol != nil {
		csym = C.CString(*symbol)
		defer C.free(unsafe.Pointer(csym))
	}

	var why *C.char
	defer C.plugin_text_free(unsafe.Pointer(why))

	rc := C.plugin_attach(cpath, csym, &why) // want leak
	if rc != 0 {
		return errors.New(C.GoString(why))
	}
	return nil
}

func AttachModule(path string, symbol *string) error {
	cpath := C.CString(path)
	defer C.free(unsafe.Pointer(cpath))

	var csym *C.char
	if symbol != nil {
		csym = C.CString(*symbol)
		defer C.free(unsafe.Pointer(csym))
	}

	var why *C.char
	defer func() { C.plugin_text_free(unsafe.Pointer(why)) }()

	rc := C.plugin_attach(cpath, csym, &why)
	if rc != 0 {
		return errors.New(C.GoString(why))
	}
	return nil
}
