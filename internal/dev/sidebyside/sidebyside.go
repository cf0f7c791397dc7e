// Package sidebyside benchmarks contenders against each other on a busy machine.
package sidebyside

import (
	"math"
	"testing"
	"time"
)

// A Contender repeats one operation n times.
type Contender struct {
	Name string
	Run  func(n int)
}

// Compare runs the contenders in turn, a batch of operations each, in every
// iteration of b. It reports each one's fastest batch, which is the one that other
// work disturbed least, and the ratio of the first contender to each of the others.
func Compare(b *testing.B, batch int, contenders ...Contender) {
	best := make([]float64, len(contenders))
	for i := range best {
		best[i] = math.Inf(1)
	}
	for b.Loop() {
		for i, c := range contenders {
			start := time.Now()
			c.Run(batch)
			best[i] = min(best[i], float64(time.Since(start))/float64(batch))
		}
	}
	b.ReportMetric(0, "ns/op") // An iteration is a mix of all contenders.
	for i, c := range contenders {
		b.ReportMetric(best[i], "ns/"+c.Name)
		if i > 0 {
			b.ReportMetric(best[0]/best[i], contenders[0].Name+"/"+c.Name)
		}
	}
}
