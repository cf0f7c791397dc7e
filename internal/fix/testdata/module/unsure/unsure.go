// Package unsure has leaks whose fixes are unsafe.
package unsure

/*
#include <stdlib.h>
static int keep(char *s) { return 0; }
*/
import "C"

import (
	"unsafe"

	"example.com/m/res"
)

func MayBeOwnedByC(text string) {
	C.keep(C.CString(text))
}

func FreedOnlyOnFailure(text string) bool {
	s := C.CString(text)
	if C.keep(s) != 0 {
		C.free(unsafe.Pointer(s))
		return false
	}
	return true
}

func LentToAnotherPackage() error {
	h := res.Get()
	return res.Borrow(h)
}

// A guard that is called off in front of Exec would silence the finding and cure nothing.
func MethodStoresItsReceiver(early bool) error {
	c := res.Dial()
	if early {
		return nil
	}
	return c.Exec()
}
