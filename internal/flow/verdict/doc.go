// Package verdict holds what the engine concludes about each acquire, for the packages that word findings and make fixes.
//
// It is data only. It runs no analysis and changes nothing; its values point into the SSA, the rules and the
// summaries, which readers must leave as they are. Of the engine it imports only assumption and summary.
//
// There is one [Verdict] for each [Obligation], and [Verdict.Answer] is the first of these that applies:
//
//	reported   it has a Report
//	undecided  it has a reason in Undecided
//	assumed    it has no leak only thanks to a guess
//	released   none of those
//
// A [Report] shows one path, as a list of [Event]. [Handling] and [Usage] speak of all the paths,
// since advice or a fix that suits one path can spoil another.
//
// For example, in
//
//	f, err := os.Open(name)
//	if err != nil { return err }
//	if skip { return nil }
//	return f.Close()
//
// the obligation is at the call of Open. Its one report has the reason [Exit], ends at "return nil",
// and has the branch on skip in its path. The report's Handling lists the call of Close.
package verdict
