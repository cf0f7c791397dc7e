// Package flow is the analysis: an abstract interpreter over SSA that follows
// one handle at a time. It knows no library by name, prints nothing and reads
// no files.
//
// A [run] explores the paths of one function. Its [state] holds symbolic values
// ([term]), the memory and facts that the path has established, the deferred
// calls, and the [obligation]. Function literals are run in their caller's
// state; other calls are replaced by rules and summaries.
//
// The same interpreter answers three questions, in this order:
//
//   - With no handle, and a [log]: how can the function end, and which of its
//     inputs does it release or keep?
//   - For each such input, a subject: on which ways out?
//   - For each acquire, a [site]: is the handle released on every path, passed to
//     the caller, lost or misused?
//
// The first two make the function's summary, when something asks for it. The
// third gives a [Verdict], and the acquires that the function passes on; a
// [sketch] settles most sites without a run from the function's entry.
package flow
