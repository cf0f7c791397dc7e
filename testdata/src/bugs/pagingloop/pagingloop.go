// Package pagingloop: each turn of a paging loop has C fill a Go slice with strings.
package pagingloop

/*
#include <stdlib.h>
#include <string.h>
typedef struct { int at; } pager;
typedef struct { char *key; } listing;
static pager *pager_new(void) { return calloc(1, sizeof(pager)); }
static void pager_free(pager *p) { free(p); }
static int pager_done(pager *p) { return p->at >= 3; }
static int pager_fetch(pager *p, listing *out, int max) {
	if (max < 1) return -1;
	out[0].key = strdup("k");
	p->at++;
	return 1;
}
static void listing_free(int n, listing *l) { while (n--) free(l[n].key); }
*/
import "C"

import "errors"

const pageSize = 64

var errList = errors.New("listing failed")

func Keys(visit func(string)) error {
	page := make([]C.listing, pageSize)
	p := C.pager_new()
	if p == nil {
		return errList
	}
	defer C.pager_free(p)

	for {
		n := C.pager_fetch(p, &page[0], pageSize) // want leak
		if n < 0 {
			return errList
		}
		for i := range int(n) {
			visit(C.GoString(page[i].key))
		}
		if C.pager_done(p) != 0 {
			return nil
		}
	}
}

func Walk(visit func(string)) error {
	page := make([]C.listing, pageSize)
	p := C.pager_new()
	if p == nil {
		return errList
	}
	defer C.pager_free(p)

	for {
		first := &page[0]
		n := C.pager_fetch(p, first, pageSize)
		if n < 0 {
			return errList
		}
		func() {
			defer C.listing_free(n, first)
			for i := range int(n) {
				visit(C.GoString(page[i].key))
			}
		}()
		if C.pager_done(p) != 0 {
			return nil
		}
	}
}
