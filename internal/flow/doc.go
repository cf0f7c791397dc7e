// Package flow is the entry to the engine: an abstract interpreter over SSA that follows one handle at a time.
// [Analyze] turns a package into a verdict for each acquire, and the summaries that importers need. The engine
// prints nothing, reads no files, starts nothing, and does not change the SSA. [Input.Trace] shows it at work.
//
// Each layer imports only those above it. Other code needs only this package, verdict, summary and assumption.
//
//	hash        mixes the numbers of which keys are made
//	assumption  the guesses that the analysis can make
//	summary     all that a caller may rely on
//	verdict     what has become of an obligation
//	ir          what SSA and types say, with no rules
//	model       what the rules make of a call or a type
//	firstpass   what each function assigns and does with its parameters, on any path
//	origin      where values come from, and from where functions are reached
//	term        symbolic values
//	owner       what the fields and methods of a type do with handles
//	state       all that is known on one path
//	memory      loads, stores, and what a call may overwrite
//	merge       the work list, and which states can stand for each other
//	exits       the ways in which a call returns
//	effects     what a call does to the values that it is given
//	panics      where a path can panic, and at which level that counts
//	interp      Go's semantics, for a client that asks a question
//	scan        the client with no handle
//	follow      the clients with one handle
//	summarize   from runs to a summary
//	judge       from outcomes to a verdict
//	review      the verdicts that take the whole package to see
//	flow        the wiring, cycles of calls, export, and containing faults
//
// The clients put three questions to the one interpreter:
//
//  1. How can a function end, and which of its inputs does it release or keep? That is [scan.Scanner].
//  2. For each such input, on which ways out? That is [follow.Input].
//  3. For each acquire, is the handle released on every path, passed to callers, lost or misused? That is [follow.Explorer].
//
// The first two make a summary, and the third a verdict and the acquires that callers owe. This package has each made when
// it is first asked for, so callees come first, and goes round a cycle of calls until nothing changes or a bound is reached.
// What importers get does not depend on what else is judged. A panic of the engine is a [Fault] of one function.
//
// Given "func open() (*File, error) { return Open() }" and a caller that drops the file, judging the caller asks what open
// passes on. That judges open, whose file goes to its callers. So the call of open is an acquire, and is reported.
package flow
