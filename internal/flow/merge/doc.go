// Package merge decides which states of a run go on, so that n branches do not make 2^n paths.
//
// A [Worklist] queues states. Where paths can meet, [Worklist.Collect] drops from a state what the rest
// of its path cannot read, and [Worklist.Admit] hashes what matters in it to a key. If an earlier state
// had that key at that point, the new one is dropped. What matters is the obligation, the holders of the
// handle, the deferred calls that bear on it, and the values in a [Tracking].
//
// The package imports state and the packages below it. It runs no instruction. It removes things from
// the state that it is given, marks terms, spends the run's budget, and can add to the tracking. It asks
// a [state.Relevance] about calls, and a tracking can have callees summarized.
//
// # Invariants
//
//   - States are never joined or widened. The first with a key goes on unchanged, with all that its own
//     path knows, so a path that is reported does not contradict itself.
//   - A dropped state may have allowed a branch that the survivor rules out. Merged says that one was
//     dropped, and [Tracking.Covers] says for which conditions that cannot matter.
//   - Collection only forgets, which opens paths and closes none. It keeps the handle.
//   - A key depends on shapes and ranges, never on addresses, so every run takes the same steps.
//   - Too many keys at one point end the run as over. They are never merged in silence.
//
// # Example
//
//	if verbose { log() }
//	if locked { mu.Lock() }
//	if locked { mu.Unlock() }
//
// After the first line two states meet that differ only in verbose, and one is dropped. After the second
// they differ in the obligation, and both go on. The one that holds the lock leaks only by contradicting
// locked, so the interpreter adds that to the tracking and runs again. Then Covers(locked) closes the branch.
package merge
