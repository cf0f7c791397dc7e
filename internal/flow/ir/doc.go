// Package ir says what the SSA form and the types of one package say by themselves, with no rules and no paths.
//
//   - [Program] indexes the package: its units, the static callers of each function, who selects each field,
//     and which fields and globals are assigned.
//   - [Family] indexes a function with the literals inside it: captures, stores, and which literals run in place.
//   - [Body] has the liveness and the loops of one function, and [Sweep] is a loop with a turn for each element.
//   - The plain functions answer questions about one value, instruction or type.
//
// Of the project it imports hash, summary (for steps, ranges and ways out) and code/cgo. It is the only package
// that may read the SSA builder's Comment and Synthetic strings, and does so in builder.go alone.
//
// It never changes the SSA or the types. [New] builds the index; bodies, families and field steps are worked out
// when they are first asked for, so a Program is not safe for concurrent use. Callers share what it returns, and
// only read it. Nothing here depends on a path: "is assigned" means by some instruction, reachable or not.
//
// A unit is a declared function, or a literal that does not run in place; acquires are judged unit by unit. In
//
//	func closeAll(files []*File) {
//		defer func() { done = true }()
//		go func() { report() }()
//		for _, f := range files { f.Close() }
//	}
//
// the three functions are one family. The deferred literal runs in place, so its unit is closeAll, and the
// goroutine is a unit of its own. The loop is a sweep that does not end early and runs Close in each turn.
// [Program.IsAssigned] is true of done.
package ir
