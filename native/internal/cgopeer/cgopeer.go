// Package cgopeer gives the benchmarks a C function to call through cgo, which a
// test file cannot import.
package cgopeer

// #include <stdint.h>
// int64_t pairlint_peer_sum(int32_t a, int64_t b, int64_t *c) { return a + b + *c; }
import "C"

// Sum returns a + b + *c, through cgo.
func Sum(a int32, b int64, c *int64) int64 {
	return int64(C.pairlint_peer_sum(C.int32_t(a), C.int64_t(b), (*C.int64_t)(c)))
}

// SumAddr returns the address of the C function that Sum calls.
func SumAddr() uintptr { return uintptr(C.pairlint_peer_sum) }
