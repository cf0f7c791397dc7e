package unfit

/*
#include <stdlib.h>
#include <string.h>
typedef struct { char *name; } doc;
typedef struct { int at; } cursor;
static doc *doc_new(void) { return calloc(1, sizeof(doc)); }
static void doc_free(doc *d) { free(d); }
static void doc_start(doc *d) {}
static void doc_sync(doc *d) {}
static void doc_set_buffer(doc *d, void *p) {}
static cursor *doc_cursor(doc *d) { return 0; }
static void cursor_destroy(cursor *c) {}
static void lib_shutdown(void) {}
static void submit(void *p, int async) {}
static int await(void *p) { return 0; }
*/
import "C"

import (
	"errors"
	"os"
	"unsafe"

	"example.com/m/res"
)

func Running() (*C.doc, error) {
	d := C.doc_new()
	C.doc_start(d)
	if err := res.Step(); err != nil {
		return nil, err
	}
	return d, nil
}

func NotSynchronised() error {
	d := C.doc_new()
	C.doc_start(d)
	if err := res.Step(); err != nil {
		return err
	}
	C.doc_sync(d)
	C.doc_free(d)
	return nil
}

func HasACursor() error {
	d := C.doc_new()
	c := C.doc_cursor(d)
	if err := res.Step(); err != nil {
		return err
	}
	C.cursor_destroy(c)
	C.doc_free(d)
	return nil
}

func BufferIsGone(p unsafe.Pointer) error {
	d := C.doc_new()
	C.doc_set_buffer(d, p)
	if err := res.Step(); err != nil {
		C.free(p)
		return err
	}
	C.doc_free(d)
	C.free(p)
	return nil
}

func LibraryIsGone() error {
	d := C.doc_new()
	if err := res.Step(); err != nil {
		C.lib_shutdown()
		return err
	}
	C.doc_free(d)
	C.lib_shutdown()
	return nil
}

func freeDoc(d *C.doc) {
	C.free(unsafe.Pointer(d.name))
	C.free(unsafe.Pointer(d))
}

func FieldIsNotSet() error {
	d := (*C.doc)(C.malloc(C.sizeof_doc))
	if err := res.Step(); err != nil {
		return err
	}
	d.name = nil
	freeDoc(d)
	return nil
}

func KeptInOneMode(async C.int) {
	p := C.malloc(8)
	C.submit(p, async)
	if async != 0 {
		return
	}
	C.free(p)
}

func LeftOnPurpose() error {
	p := C.malloc(8)
	if C.await(p) != 0 {
		// The device may still write to it, so it is leaked on purpose.
		return errors.New("timeout")
	}
	C.free(p)
	return nil
}

func PointerIsInWhatIsCopied(to unsafe.Pointer, name string) {
	cName := C.CString(name)
	d := &C.doc{name: cName}
	C.memcpy(to, unsafe.Pointer(d), C.sizeof_doc)
}

func TextOfTheError() error {
	p := (*byte)(C.malloc(8))
	if _, err := os.Stat(unsafe.String(p, 8)); err != nil {
		return err
	}
	C.free(unsafe.Pointer(p))
	return nil
}
