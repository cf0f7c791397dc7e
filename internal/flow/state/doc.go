// Package state holds what is known at one point of one path through a function.
//
// A [State] has the frames, the memory that the path wrote, the constraints that its branches
// established, and the [Obligation] for the one handle that is followed. A [Run] is what the
// states of one pass over a function share: its [Goal], its terms and its budget.
//
// The package imports term and the packages below it. It runs no instruction, asks for no summary
// and merges nothing. A method of State changes that state, and the caches and marks on terms.
// A method of Run can also spend its budget. The only call back up is [Run.Assume], to the
// [Observer]. That interface and [Relevance] are declared here for the packages above.
//
// # Invariants
//
//   - No constraint is empty, and no term has two. A test against a constant has none of its
//     own: what is learnt goes to the value that it tests.
//   - Memory has at most one cell for each object. An object with none holds what it held at entry.
//   - After [State.Clone], no method of one state changes the other. They still share terms,
//     deferred calls, and the arrays behind most lists. So append to a list, or copy it first:
//     only frames, registers, memory, constraints and balances may be changed in place.
//   - Whoever runs a path owns its state, and may [State.Discard] it when the path ends. Others keep no pointer to one.
//   - Whether a value holds the handle is not stored. [State.Reaches] searches for it.
//
// # Example
//
//	f, err := Open()   // the obligation: f, with count 1
//	if err != nil {    // Clone, then Constrain(err != 0, true) on one state and false on the other
//		return err
//	}
//	h := &holder{f: f} // NewObject, and SetContent(h, With(zero, {f: f}))
//
// On the second path RangeOf(err) is now exactly 0, Constrain refuses to make it anything else,
// and Reaches(h) is true.
package state
