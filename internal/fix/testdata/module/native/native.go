// Package native has leaks in a cgo file, which lacks the import and the include that their fixes need.
package native

/*
#include <string.h>
typedef struct db { int n; } db;
static int db_open(db **d) { static db one; *d = &one; return 0; }
static void db_close(db *d) {}
static int db_ping(db *d) { return 0; }
*/
import "C"

func Length(key, cKey string) int {
	return int(C.strlen(C.CString(key))) + int(C.strlen(C.CString(cKey)))
}

func Lengths(keys []string) (n int) {
	for _, key := range keys {
		n += int(C.strlen(C.CString(key)))
	}
	return n
}

func Ping() bool {
	var d *C.db
	if C.db_open(&d) != 0 {
		return false
	}
	if C.db_ping(d /* the handle */) != 0 {
		return false
	}
	if C.db_ping(d) != 0 {
		return false
	}
	C.db_close(d)
	return true
}

func FilledInLater() bool {
	var d *C.db
	defer C.db_close(d)
	return C.db_open(&d) == 0
}
