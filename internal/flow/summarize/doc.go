// Package summarize makes the [summary.Function] of a function that has a body: its exits, its results, whether it
// is pure, and what it does to each input on each way out. The acquires that it passes to callers are package judge's.
//
// One scan finds the exits and the inputs that anything happens to. An input is then followed in a run of its own if a
// caller can gain by knowing the paths. Otherwise its effects are vague: they may happen on any.
//
// It imports scan, follow and the layers below, but not judge. It keeps no summary and settles no cycle of calls:
// package flow does, and the model asks it for those of callees. It changes only what its runs change, and the
// [scan.Scanner] that it returns; past the budget it also tells the package's index of fields to distrust the function.
//
// What holds of a summary:
//
//   - A value with no subject is only borrowed.
//   - Returns that a caller cannot tell apart have one effect, which is vague if they differ. A case that Drops
//     comes on top of those, and says that one of them fails to release.
//   - A guard names the parameters and fields that decide a release, wherever they are in the signature.
//   - An input that a budget or the bound on subjects hides is Unseen, and never taken to be released.
//
// For
//
//	func finish(f *File, verbose, keep bool) {
//		if verbose { println("done") }
//		if !keep { f.Close() }
//	}
//
// the summary has no exits, since it simply returns, and one subject, f, with two cases: if keep is false the
// count falls by one, and if it is true nothing happens. Neither says anything of verbose.
package summarize
