// Package summary defines what a caller may rely on of a function, in a form that crosses packages as an analysis fact.
//
// It holds data and the algebra on it, and sees no SSA. Of the project it imports only assumption and rules.
//
// A [Function] has three main parts. An [Exit] says how control leaves it. A [Subject] says what it does to an
// input, with a [Case] for each way out that differs. An [Acquire] is an obligation that passes to the caller.
// Each names values by [Place], an access path that a caller can follow, and says when it applies by a [Guard]:
// a [Range] for each of a few parameters and results. [Writes] says what a function can assign.
//
// For example, what
//
//	func finish(f *os.File, keep bool) { if !keep { f.Close() } }
//
// does to f is a subject with the place arg0, the release .Close, and two cases, which print as
//
//	returns if arg1 is 0: delta -1
//	returns if arg1 is not 0: nothing
//
// # Invariants
//
//   - Only the methods of Writes change their receiver. All else is immutable once it is made, and shares its
//     slices freely: copy before changing. That holds for [True], [False], [Call] and the like too.
//   - Join and Unite may lose precision and never lose a possibility. [Guard.Merge] is exact, or declines.
//   - A fact carries only exported fields. [Function.Export] drops the rest, so every driver sees the same.
//   - [Function.Equal] and [Panic.Class] compare printed text. What the String methods print or leave out
//     therefore decides when a cycle of calls has settled.
//   - Sizes are bounded, by [MaxDepth] and the constants beside it. Whoever makes a summary enforces those.
package summary
