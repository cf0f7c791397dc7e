package main

import (
	"maps"
	"slices"
	"testing"
)

// population returns a release for each letter, which is its pair.
func population(pairs string) (all []*release) {
	for i, pair := range pairs {
		all = append(all, &release{pair: string(pair), line: i})
	}
	return all
}

func lines(releases []*release) (all []int) {
	for _, r := range releases {
		all = append(all, r.line)
	}
	return all
}

// A published figure can be made again only while a seed keeps its draw.
func TestSeed(t *testing.T) {
	for seed, want := range map[uint64][]int{1: {5, 6, 8, 1}, 2: {6, 7, 1, 5}} {
		if got := lines(draw(population("aaaaaabbbccc"), 4, seed)); !slices.Equal(got, want) {
			t.Errorf("seed %d draws %v, want %v", seed, got, want)
		}
	}
}

func TestHalfFromOnePair(t *testing.T) {
	cases := []struct {
		pairs string
		n     int
		want  map[string]int
	}{
		{"aaaaaaaabbbb", 6, map[string]int{"a": 3, "b": 3}},
		{"aaaaaaaabc", 8, map[string]int{"a": 2, "b": 1, "c": 1}},
		{"abc", 40, map[string]int{"a": 1, "b": 1, "c": 1}},
		{"aaaa", 4, map[string]int{"a": 1}},
		{"", 4, nil},
	}
	for _, c := range cases {
		got := map[string]int{}
		for _, r := range draw(population(c.pairs), c.n, 1) {
			got[r.pair]++
		}
		if !maps.Equal(got, c.want) {
			t.Errorf("%d of %q: got %v, want %v", c.n, c.pairs, got, c.want)
		}
	}
}

func TestBatches(t *testing.T) {
	var got [][]int
	for _, batch := range batches(population("aabacb"), func(a, b *release) bool { return a.pair == b.pair }) {
		got = append(got, lines(batch))
	}
	if want := [][]int{{0, 2, 4}, {1, 5}, {3}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}
