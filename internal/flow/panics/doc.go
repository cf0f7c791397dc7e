// Package panics says where a path can panic, and at which [rules.Level] that counts. Nearly any Go statement can
// panic, so a finding is worth having only if its reader can see the panic coming.
//
//	visible  a panic, an unchecked assertion, a call of a function that a caller supplied, or one that a rule
//	         says can panic, at most [VisibleDepth] calls down
//	dynamic  those further down, those that are trusted to guard an invariant, and calls that cannot be resolved
//	all      the checks of the runtime, and callees whose panics are not known
//
// A visible panic also has a [summary.Trigger], which says what the conditions before it depend on: nothing, an
// input, or only what its package keeps to itself. One of the last kind is trusted where the caller is far from it.
//
// It imports exits and the layers below that. It does not unwind: interp runs the deferred calls, and
// effects applies what a callee did before it panicked.
//
// It changes the [summary.Panic] that it is asked to rate, never one in a summary, and constrains the clones that it
// makes for branches. Otherwise it only reads a state, and tells the run's observer of its guesses.
//
// Its invariants:
//
//   - [Rater.Panicking] gives each branch a clone, so the state that was passed in can go on to return.
//     None of those branches is above the run's level.
//   - Rating or trusting a panic never lowers its level.
//   - A panic that is trusted out of a run at the visible level is counted as the guess check-holds.
//
// For example, in
//
//	func (b *Buffer) Grow(n int) {
//		if n < 0 {
//			panic("negative count")
//		}
//		if b.used > b.size {
//			panic("unreachable")
//		}
//	}
//
// the first panic is visible and has an input for its trigger, so b.Grow(n) can unwind and b.Grow(8) cannot.
// The second depends on private state and says that it cannot happen, so it counts only from the dynamic level on.
package panics
