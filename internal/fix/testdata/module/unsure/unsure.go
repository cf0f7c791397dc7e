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

func MethodStoresItsReceiver(early bool) error {
	c := res.Dial()
	if early {
		return nil
	}
	return c.Exec()
}

// The analysis takes Exec for a hand-over, and reports only the early return. A
// flag that is cleared in front of Exec would silence that, and leave the other leak.
func MethodStoresWhatItsReceiverHolds(early bool, more func()) error {
	c := res.Connect()
	if early {
		return nil
	}
	err := c.Exec()
	more()
	return err
}

type session struct{ conn *res.TCPConn }

var sessions []*session

func dial() *session      { return &session{res.Dial()} }
func (s *session) Close() { s.conn.Close() }
func (s *session) enlist() {
	sessions = append(sessions, s)
}

func OwnMethodStoresItsReceiver(early bool, more func()) {
	s := dial()
	if early {
		return
	}
	s.enlist()
	more()
}
