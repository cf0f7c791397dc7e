// Package passedback tests what a callee has only passed back, after paths that differ in it have met.
package passedback

import "os"

func same(name *string) *string { return name }

func Open(given bool, fallback string) {
	var name *string
	if !given {
		name = &fallback
	}
	println()
	if same(name) == nil {
		return
	}
	f, _ := os.Open(fallback) // want leak
	println(f)
}

func OpenIfGiven(given bool, fallback string) {
	name := &fallback
	if !given {
		name = nil
	}
	println()
	if same(name) != nil {
		return
	}
	f, _ := os.Open(fallback) // want leak
	println(f)
}
