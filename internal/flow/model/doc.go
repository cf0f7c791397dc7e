// Package model says what the rules and the summaries make of the calls and the types of one package.
//
//   - A [Callee] is what a call names, with its rules. [Model.SummaryOf] gives its summary.
//   - A [Site] is an instruction that creates an obligation: by a rule, by the callee's summary, by a literal
//     that the callee runs, as a send on a semaphore, or presumably, as an unresolved call that yields a handle.
//   - A release key, a [summary.Release], names a release in a summary, which cannot know the pair of an input.
//     [Model.ReleaseKey] makes one, and [Model.IsReleaseOf] says whether it counts for a pair.
//   - The questions about types say which can release a handle, and which only borrow one.
//
// It follows no path and has no state of one. Of the project it imports ir, summary, code/cgo and rules.
// It learns of other functions only through [Summaries] and [Imports]. A call of the first can start an analysis,
// so the order of [Model.Sites], [Model.CallSites] and [Model.SummaryOf] calls can matter.
//
// It changes only its own caches, and in [Model.Locate] the site that it is given, so a [Model] is not safe for
// concurrent use. Callees and summaries are shared and must not be changed; a call always gives the same *Callee.
// Sites are made anew each time, and belong to the caller.
//
// For example, with a rule that pairs Open with (*File).Close, in
//
//	func open() (*File, error) { return Open() }
//	func use(dial func() (*File, error)) {
//		a, _ := Open()
//		b, _ := open()
//		c, _ := dial()
//		...
//	}
//
// use has three sites. The first has the rule's Op, the second has an Acquire from the summary of open, and the
// third is Presumed: only its signature and its name suggest an acquire. The key of a.Close() is the method Close.
package model
