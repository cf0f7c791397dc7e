// Package owner says what the fields, methods and functions of one package do with handles.
//
// A path ends where its function does, but the obligation may go on in an object. [Owners] answers the
// questions that are left then. Does anything release this field? Which method should a caller use?
// Is there a function whose job is to unlock this lock? Which fields own a handle, and which methods must end them?
//
// The package imports term and the packages below it. It knows nothing of states or paths. It reads
// the SSA form, the rules and summaries, and changes only its [FieldIndex], its list of [Owned] fields and its own cache. The index
// is filled from above: whoever summarizes a function notes what that does with fields. So a question
// has the functions that bear on it summarized first, which can come back here with other questions.
//
// # Invariants
//
//   - Only an unexported field of this package can be judged, since all its users are in sight. Any
//     other counts as releasable, unless its own package has sealed it.
//   - The index only grows, and a use never makes a field less releasable. The exception is a
//     field of a C struct, which C code is taken to release unless this package clears it.
//   - Answers are about the package, and not about paths: a field is releasable if some function
//     releases it on some path. Whoever ends an obligation on that makes the assumption.
//
// # Example
//
//	type conn struct{ sock, log, spare *File }
//
//	func (c *conn) Close() error { return c.sock.Close() }
//	func (c *conn) Log() *File   { return c.log }
//	func (c *conn) peek() int    { return c.spare.Read() }
//
// [Owners.OwnershipOf] a file in sock is Releasable, in log PassedOn, and in spare NeverReleased.
// For a *conn with a file in sock, [Owners.ReleaseOffered] is the method Close.
package owner
