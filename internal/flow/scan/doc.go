// Package scan runs a function with no handle, to learn its ways out and what it may do to the values that it
// did not make. Package summarize then follows only the inputs for which that is worth a run.
//
// It imports interp and the layers below, and neither follow nor those above. Besides the states of its own runs and
// the engine's count of steps, [Run] changes one thing: it tells the package's [owner.FieldIndex] of each field that
// is released, handed on, asserted or cleared. It learns of other functions only through the model, which may
// summarize them on demand. It reports nothing.
//
// What holds of a [Scanner]:
//
//   - Inputs and Locks say what some path may do, and not which. Only the Outcomes have guards.
//   - There is at most one [InputUse] for a place. A value that is only read has none, nor has one that the function made.
//   - A release that is too deep to be named is Unseen at a place on the way to it.
//   - If Over is set the budget ran out, and all of it may be incomplete.
//
// For
//
//	func (s *Server) swap(old, next *File) {
//		s.mu.Lock()
//		defer s.mu.Unlock()
//		old.Close()
//		s.file = next
//	}
//
// it finds three inputs: &s.mu, which is retained and released evenly; old, which is released; and next, which
// s.file holds. Locks has the two calls under the field mu.
package scan
