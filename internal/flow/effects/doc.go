// Package effects applies what a call or a store does to the values that it is given: it releases or retains
// them, keeps them at a place, hands them over, or is lent them. Rules come first, then the callee's summary.
// A call that has neither is unresolved.
//
// It imports exits and the layers below that. It runs no instruction and queues no state: interp calls it, and goes
// on with the branches that it returns. Asking for a summary can start runs on other functions.
//
// It changes the state that it is given, and forks of it: memory, constraints, the shared objects, the balances of other
// handles, and those marks of the obligation that say how sure its count is, such as Loans, Vague and Unknown.
// It spends the run's budget. It leaves the count itself to the [Client], which alone knows the question.
//
// A value can go four ways, apart from being released:
//
//	kept     The summary says where. That place is one more holder, and the count stands: [Applier.Keep].
//	escapes  Something out of sight has it, such as a global or a channel: [Applier.Escape] tells the client.
//	lent     A call that cannot be resolved was given it, and may or may not have taken it: [Applier.Lend].
//	unseen   A callee whose summary is cut short was given it, so that a leak would not be certain.
//
// A [Lineage] knows with which values a handle ends. At an exit, [Applier.Holdings] lists the places at which a caller can find it.
//
// Its invariants:
//
//   - A rule that concerns the handle outranks the callee's summary, so that no release is counted twice.
//   - No value owns a lock. Giving away a struct does not hand over its mutex, unless what is given can unlock it.
//   - A call that only may happen does not fork the path. Its releases come with a guess that says so.
//   - [Applier.BearsOn], [Applier.MayRelease] and [Applier.ReleasesHandle] try a call on a copy, and leave the count as it is.
//
// For example, if f is the handle in
//
//	w := wrap(f) // kept in w.f, by the summary of wrap
//	sink(w)      // lent, since sink is a function value
//	last = w     // escapes, to a global
//
// then w holds f after the first line, the obligation has a loan after the second, and the third calls [Client.HandOver].
package effects
