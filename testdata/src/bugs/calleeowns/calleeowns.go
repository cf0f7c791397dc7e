// Package calleeowns: the C callee takes ownership of the string, and Go frees it as well.
package calleeowns

/*
#include <stdlib.h>
#include <string.h>
typedef struct { size_t sent; } reply;
static void reply_emit(reply *r, char *s, void (*done)(void *)) {
	r->sent += strlen(s);
	done(s);
}
static void reply_put_string(reply *r, char *s) { reply_emit(r, s, &free); }
*/
import "C"

import (
	"fmt"
	"unsafe"
)

type Reply struct{ raw *C.reply }

func (r Reply) PutValue(v any) error {
	s, ok := v.(string)
	if !ok {
		return fmt.Errorf("%T is not a string", v)
	}
	cs := C.CString(s)
	defer C.free(unsafe.Pointer(cs)) // want double-release
	C.reply_put_string(r.raw, cs)
	return nil
}

func (r Reply) PutField(v any) error {
	s, ok := v.(string)
	if !ok {
		return fmt.Errorf("%T is not a string", v)
	}
	cs := C.CString(s)
	C.reply_put_string(r.raw, cs)
	return nil
}
