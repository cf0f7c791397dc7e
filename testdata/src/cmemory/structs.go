package cmemory

/*
#include <stdlib.h>
typedef struct { char **items; size_t count; } string_list;
typedef struct { int kind; } credential;
typedef struct { credential base; char *user; } password;
typedef struct { char *code; } program;
static void credential_free(credential *c) {}
static void params_free(void *p) {}
*/
import "C"

import "unsafe"

func toList(texts []string) **C.char {
	items := (**C.char)(C.malloc(C.size_t(8 * len(texts))))
	at := uintptr(unsafe.Pointer(items))
	for _, text := range texts {
		*(**C.char)(unsafe.Pointer(at)) = C.CString(text)
		at += 8
	}
	return items
}

func freeList(list *C.string_list) {
	at := uintptr(unsafe.Pointer(list.items))
	for range list.count {
		C.free(*(*unsafe.Pointer)(unsafe.Pointer(at)))
		at += 8
	}
	C.free(unsafe.Pointer(list.items))
}

// Right: a uintptr steps through the elements.
func ListFreed(texts []string) {
	list := C.string_list{items: toList(texts), count: C.size_t(len(texts))}
	freeList(&list)
}

func OnlyTheListFreed(texts []string) {
	items := toList(texts) // want leak
	C.free(unsafe.Pointer(items))
}

type Credential struct{ ptr *C.credential }

func (c *Credential) Free() { C.credential_free(c.ptr) }

// Right: the base is the whole, and the package gives it to the library's destructor.
func NewPassword(user string) *Credential {
	p := (*C.password)(C.calloc(1, C.sizeof_password))
	p.user = C.CString(user)
	return &Credential{&p.base}
}

type program C.program

// Right: C code can read the fields of its structs, whatever Go calls them.
func compile(code string) program { return program{code: C.CString(code)} }

func DestructorWithoutARule() {
	params := C.malloc(8) // want leak
	defer C.params_free(params)
}
