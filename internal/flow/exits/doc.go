// Package exits applies the exits of a callee's summary at a call: on which of them can it return, given what
// the path knows, and what does each say of the arguments and the results?
//
// It imports merge and the layers below that, and is used by effects, panics and interp. It does not count
// releases or move handles, which effects does, and it makes no branch that unwinds, which panics does.
//
// It changes the state that it is given, and clones of it: their constraints, doubts and pure results, whether the
// test has failed, and whether a panic is recovered. It makes the terms for results. Of the run's
// [merge.Worklist] it reads which values are tracked, and asks it to watch the fields that guards name. It queues nothing.
//
// Its invariants:
//
//   - Each branch has a state of its own. One may be the state that was passed in, so the caller goes on
//     only with the branches. There are none if the callee never returns.
//   - A guard that contradicts the path ends it only if the contradicted value is tracked, comes from the acquire,
//     or has no SSA value to track. Otherwise the path goes on in doubt, since a state that was merged away may
//     have met the guard.
//   - Exits that differ only in their results give one branch, with the results correlated. So an ordinary call
//     does not double the number of states.
//
// For example, the summary of
//
//	func check(ok bool) error {
//		if !ok {
//			return errBad
//		}
//		return nil
//	}
//
// has two exits. If nothing is known of b, [Returner.Returning] gives check(b) two branches: on one b is false
// and the error is not nil, and on the other b is true and the error is nil. If the path knows that b is true,
// the first of them is in doubt of b, or is left out if b is tracked.
package exits
