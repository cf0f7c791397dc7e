package hash_test

import (
	"hash/fnv"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/hash"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

func TestStringIsFNV1a(t *testing.T) {
	for _, s := range []string{"", "a", "(*os.File).Close", "größe"} {
		want := fnv.New64a()
		want.Write([]byte(s))
		if got := hash.String(s); got != want.Sum64() {
			t.Errorf("String(%q) = %#x, want %#x", s, got, want.Sum64())
		}
	}
}

// Keys are made of small numbers and flags, in pairs that often mirror each other.
func TestMixTellsSmallPairsApart(t *testing.T) {
	seen := map[uint64][2]uint64{}
	for a := range uint64(200) {
		for b := range uint64(200) {
			key := hash.Mix(a, b)
			if other, ok := seen[key]; ok {
				t.Fatalf("Mix(%d, %d) collides with that of %v", a, b, other)
			}
			seen[key] = [2]uint64{a, b}
		}
	}
}

func TestRangeSeesEachPart(t *testing.T) {
	ranges := []summary.Range{summary.Any(), summary.NonZero(), summary.False, summary.True, summary.AtLeast(0), {Hi: 1}}
	for i, a := range ranges {
		for j, b := range ranges {
			if same := hash.Range(a) == hash.Range(b); same != (i == j) {
				t.Errorf("%v and %v: same hash = %t", a, b, same)
			}
		}
	}
}

func TestBit(t *testing.T) {
	if hash.Bit(false) != 0 || hash.Bit(true) != 1 {
		t.Errorf("Bit gives %d and %d", hash.Bit(false), hash.Bit(true))
	}
}
