package order

// #include <stdlib.h>
// #include <string.h>
import "C"

import (
	"fmt"
	"unsafe"
)

func OutParameterPointsIntoIt(text string) error {
	p := C.CString(text)
	var end *C.char
	if C.strtol(p, &end, 10); *end != 0 {
		return fmt.Errorf("junk %q", C.GoString(end))
	}
	C.free(unsafe.Pointer(p))
	fmt.Println("a number")
	return nil
}

func Len(s string) int         { return int(C.strlen(C.CString(s))) }
func AlignedWithItsNeighbour() {}
