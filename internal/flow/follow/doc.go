// Package follow runs a function for one handle, and returns how its paths end. It decides nothing: package judge
// weighs the outcomes for an acquire, and package summarize those for an input.
//
// [Explorer.Explore] follows the handle of one acquire, on which an outcome can be a misuse or a count that is
// still owed. With a site that is Held, it follows a handle that the function finds in its receiver. [FollowInput] follows a value that the caller has, and only counts.
//
// It imports interp and the layers below, and neither scan nor those above. It changes the states and terms of its
// own runs, the steps that the engine and the Explorer have spent, and the Ahead of the site that it is asked about.
// It learns of other functions only through the model, which may summarize them on demand.
// An Explorer is not safe for concurrent use.
//
// What holds of the findings:
//
//   - An outcome with no doubts is a path whose conditions agree. Each acquire is followed alone.
//   - A sketch, which starts just before the acquire, can only show that there is no fault. Every fault comes
//     from a run that starts at the entry.
//   - No misuse is recorded once a step may have concerned another handle.
//   - A guess that ends the obligation is in Assumed. A bound is no guess, and sets Over or CutShort.
//
// For the site Open in
//
//	f, err := Open()
//	if err != nil { return err } // no handle, so no outcome
//	if skip { return nil }       // an outcome with the count 1
//	f.Close()
//	return f.Close()             // an outcome with the check double-release
//
// Owns is set too, since some path releases the handle.
package follow
