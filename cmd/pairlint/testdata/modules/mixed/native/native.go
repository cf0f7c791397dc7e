package native

// #include <stdlib.h>
import "C"

import (
	"sync"
	"unsafe"

	"example.com/m/app"
)

func Parse(s string) int {
	text := C.CString(s)
	if s == "" {
		return 0
	}
	n := C.atoi(text)
	C.free(unsafe.Pointer(text))
	return int(n)
}

func Ignored() {
	C.CString("once") //pairlint:ignore C keeps it
}

func Nolint() {
	C.CString("once") //nolint
}

func Locked(mu *sync.Mutex, early bool) {
	mu.Lock()
	if early {
		return
	}
	app.Sound()
	mu.Unlock()
}
