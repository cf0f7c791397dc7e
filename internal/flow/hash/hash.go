package hash

import "github.com/pairlint/pairlint/internal/flow/summary"

// Bit returns 1 for true and 0 for false.
func Bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// Range hashes the bounds of a range and the points that it leaves out.
func Range(in summary.Range) uint64 {
	h := Mix(uint64(in.Lo), uint64(in.Hi))
	for _, n := range in.Not {
		h = Mix(h, uint64(n))
	}
	return h
}

// Mix hashes a pair. States are told apart by hash alone, so a is scrambled
// before it meets b: pairs that mirror each other must not collide.
func Mix(a, b uint64) uint64 {
	a = (a ^ a>>32 + 0x632be59bd9b4e019) * 0x9e3779b97f4a7c15
	a = (a ^ a>>29 + b) * 0xbf58476d1ce4e5b9
	return a ^ a>>32
}

// String returns the 64-bit FNV-1a hash of s, without allocating.
func String(s string) uint64 {
	h := uint64(14695981039346656037)
	for i := range len(s) {
		h = (h ^ uint64(s[i])) * 1099511628211
	}
	return h
}
