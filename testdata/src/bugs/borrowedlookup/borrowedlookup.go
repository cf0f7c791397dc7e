// Package borrowedlookup: of two similar look-ups one returns a copy and one a borrowed pointer.
package borrowedlookup

/*
#include <stdlib.h>
typedef struct { int size; } member;
typedef struct { member first; } bundle;
static member *bundle_peek(bundle *b, const char *name) { return name[0] ? &b->first : NULL; }
static int bundle_resolve(member **out, bundle *b, const char *path) {
	if (!path[0] || !(*out = malloc(sizeof(member)))) return -1;
	**out = b->first;
	return 0;
}
static void member_free(member *m) { free(m); }
*/
import "C"

import "unsafe"

type Bundle struct{ raw *C.bundle }

type Info struct{ Size int }

func describe(m *C.member) *Info { return &Info{Size: int(m.size)} }

func (b Bundle) Resolve(path string) *Info {
	cpath := C.CString(path)
	defer C.free(unsafe.Pointer(cpath))

	var m *C.member
	if C.bundle_resolve(&m, b.raw, cpath) != 0 {
		return nil
	}
	defer C.member_free(m)
	return describe(m)
}

func (b Bundle) Find(name string) *Info {
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))

	m := C.bundle_peek(b.raw, cname)
	if m == nil {
		return nil
	}
	defer C.member_free(m) // want wrong-release
	return describe(m)
}

func (b Bundle) Stat(name string) *Info {
	cname := C.CString(name)
	defer C.free(unsafe.Pointer(cname))

	m := C.bundle_peek(b.raw, cname)
	if m == nil {
		return nil
	}
	return describe(m)
}
