// Package foreignfree: memory from libc is handed to a library's own deallocator.
package foreignfree

/*
#include <stdlib.h>
typedef struct { char **items; size_t n; } tagset;
static void *arena_get(size_t n) { return (char *)calloc(1, n + 16) + 16; }
static void arena_put(void *p) { free((char *)p - 16); }
static int peer_read_tags(tagset *out) {
	out->items = arena_get(sizeof(char *));
	out->items[0] = arena_get(1);
	out->n = 1;
	return 0;
}
static int peer_write_tags(const tagset *t) { return t->n > 64; }
static void tagset_dispose(tagset *t) {
	for (size_t i = 0; i < t->n; i++) arena_put(t->items[i]);
	arena_put(t->items);
}
*/
import "C"

import (
	"errors"
	"unsafe"
)

var errPeer = errors.New("peer refused")

func newArray(tags []string) **C.char {
	base := (**C.char)(C.malloc(C.size_t(len(tags)) * C.size_t(unsafe.Sizeof(uintptr(0)))))
	view := unsafe.Slice(base, len(tags))
	for i, tag := range tags {
		view[i] = C.CString(tag)
	}
	return base
}

func dropArray(set *C.tagset) {
	for _, p := range unsafe.Slice(set.items, set.n) {
		C.free(unsafe.Pointer(p))
	}
	C.free(unsafe.Pointer(set.items))
}

func CountTags() (int, error) {
	var set C.tagset
	if C.peer_read_tags(&set) != 0 {
		return 0, errPeer
	}
	defer C.tagset_dispose(&set)
	return int(set.n), nil
}

func SetTags(tags []string) error {
	var set C.tagset
	set.n = C.size_t(len(tags))
	set.items = newArray(tags)
	defer C.tagset_dispose(&set) // want wrong-release

	if C.peer_write_tags(&set) != 0 {
		return errPeer
	}
	return nil
}

func ReplaceTags(tags []string) error {
	var set C.tagset
	set.n = C.size_t(len(tags))
	set.items = newArray(tags)
	defer dropArray(&set)

	if C.peer_write_tags(&set) != 0 {
		return errPeer
	}
	return nil
}
