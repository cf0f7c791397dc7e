// Package gocode infers the pairs of one Go package from its code, so that a project needs no rule file.
//
// A Close method alone shows nothing: many only drop memory. A pair is inferred where the two halves
// do opposite things to the same place:
//
//	func (l *Log) Cursor() *Cursor { l.readers++; return &Cursor{l} }
//	func (c *Cursor) Close()       { c.l.readers-- }
//
// The work has three steps.
//
//	deeds.go, net.go   what a function does to fields and variables, through its callees, less what it undoes itself
//	origins.go         whether a result is new, or is only lent
//	handles.go, pools.go, leases.go, closures.go, counts.go, contracts.go   the shapes of pair
//
// Names choose the candidates, and doc comments and callers say how strictly a release is owed.
// The result is a list of [rules.Declaration], each with its evidence, which rank below every written rule.
//
// The package follows no paths and never imports the engine. It reads nothing in a test file, so that a
// package and its test variant agree, and it leaves alone each function of which a written rule speaks.
package gocode
