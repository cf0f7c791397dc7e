package exits

// #include <stdlib.h>
// static int use(void *p) { return p != 0; }
import "C"

func native(a bool) int {
	p := C.malloc(1)
	if C.use(p) != 0 {
		return 1 // exit: return if use() != 0
	}
	if a {
		return 2 // exit: return if a
	}
	C.free(p)
	return 0
}
