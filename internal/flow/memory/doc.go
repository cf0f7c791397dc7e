// Package memory reads and writes the memory of a path, and finds the values that rules and summaries name in it.
//
// A [Heap] has no data of its own: the cells are in the [state.State] that each method is given.
// It loads and stores by access path, drops what a call may have changed ("havoc"), and says
// whether a value is the handle. What a store means for the obligation is left to package effects.
//
// The package imports state and the packages below it. Its methods change the memory of the state
// that they are given, and spend the run's budget. A havoc also changes the volatile variables and
// pure results.
// [Heap.Bind] completes a call. No method changes the count or adds a constraint.
//
// # Invariants
//
//   - Two loads of a place give the same term, or equal unions, unless a write or a havoc came between.
//   - Different pointer terms refer to different objects: a write through one is not seen through another.
//   - A havoc replaces flags, numbers, statuses and nils. A pointer that is not known to be nil stays,
//     and so does the way to the handle, so that a lock has one name before and after a call.
//   - A load at an index that is not known prefers an element that holds the handle. That is the
//     one case in which a read changes the obligation: it becomes vague, and notes the pick.
//   - Once the budget has run out, what is returned means nothing.
//
// # Example
//
//	c.busy = true // Write: the cell of c is (*c){.busy: 1}
//	c.file = f    // Write: (*c){.busy: 1, .file: f}
//	reset(c)      // Havoc, with writes that name busy and file: (*c){.busy: ?, .file: f}
//	c.file.Close()
//
// The last line loads f, and if that is the handle, Designates says Surely.
package memory
