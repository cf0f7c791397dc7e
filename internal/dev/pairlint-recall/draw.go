package main

import (
	"math/rand/v2"
	"slices"
)

// draw returns up to n candidates at random, with at most half of them from one pair. Where the other pairs
// have too few it returns fewer, and where there is only one pair, one.
func draw(candidates []*release, n int, seed uint64) []*release {
	shuffled := slices.Clone(candidates)
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(shuffled), func(i, j int) {
		shuffled[i], shuffled[j] = shuffled[j], shuffled[i]
	})
	for size := min(n, len(shuffled)); size > 0; size-- {
		var drawn []*release
		taken := map[string]int{}
		for _, r := range shuffled {
			if taken[r.pair]++; taken[r.pair] <= max(1, size/2) {
				drawn = append(drawn, r)
			}
		}
		if len(drawn) >= size {
			return drawn[:size]
		}
	}
	return nil
}

// batches puts each release in the first batch that has none to interfere with it.
func batches(releases []*release, interfere func(a, b *release) bool) (all [][]*release) {
	for _, r := range releases {
		hasRoom := func(batch []*release) bool {
			return !slices.ContainsFunc(batch, func(s *release) bool { return interfere(r, s) })
		}
		if i := slices.IndexFunc(all, hasRoom); i >= 0 {
			all[i] = append(all[i], r)
		} else {
			all = append(all, []*release{r})
		}
	}
	return all
}
