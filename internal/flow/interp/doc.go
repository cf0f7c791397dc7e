// Package interp runs the SSA of one function on symbolic values, path by path. It has Go's semantics: branches,
// memory, literals, defers, panics and recover, select and range-over-func. It does not know which question is asked.
// That is the [Client]'s, which sees each call and exit, keeps the handle's count, and records the outcomes.
//
// An [Engine] serves a package, and makes a [Machine] for each run. [Machine.Begin] queues the first states and
// [Machine.Drain] runs them. [Engine.Refine] repeats that until no outcome that matters is in doubt.
//
// It imports effects, panics and the layers below them, and none of its clients. A machine changes its own states,
// terms and outcomes, the [merge.Tracking] that it is given, and the engine's count of steps. It never changes SSA or a
// summary, but asking for one can start other machines. Nothing here is safe for concurrent use.
//
// Its invariants:
//
//   - Literals run in their caller's state. Other calls are replaced by rules and summaries.
//   - Where paths meet, one state goes on for all that agree, and none is widened. So an outcome with no doubts
//     has a path whose conditions agree.
//   - A branch that the path contradicts is taken too, in doubt, if states were merged and its condition is not tracked.
//   - Every run ends. Budgets count steps, never time, and past one the run is Over and records nothing more.
//
// For example, in
//
//	if a { first() }
//	if a { second() }
//
// two states meet after the first line, and only one goes on: say that in which a is false. It reaches second in
// doubt of a. If that outcome matters to the client, the next round tracks a, keeps both states, and is sure of each.
package interp
