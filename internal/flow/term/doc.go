// Package term holds the symbolic values with which the engine runs a function.
//
// A [Term] says how a value was made: a constant, a symbol of which nothing is known, a step
// along an access path, a comparison, a closure. What a path has learnt about a value, and what
// is stored where, is in package state. So one term serves all the paths of a run.
//
// The package imports hash, assumption, summary and ir. It reads no state and no rule, and asks
// for no summary. It changes only a [Table], and the lists of terms that have been derived.
//
// # Invariants
//
//   - A term belongs to one run, and so to one goroutine. Only a [Table] makes one, and [Store.Transient] ends its life.
//   - What a term stands for never changes. Its maker may describe a new symbol further, and
//     the last group of fields are caches and marks, which later users write.
//   - Constants and globals exist once in a table, and [Term.Derive] makes each path and
//     operation once. Those compare with ==. Boxes, views, aggregates, closures, tuples and
//     tests against a constant are made anew each time, and do not.
//   - Two symbols may or may not be equal at run time. Only [Distinct] says that they are not.
//   - Nil, false, the empty string and each zero struct are the constant 0.
//   - A derived path is finite: one that comes round to a field again starts at a new symbol.
//
// # Example
//
// In func (s *Server) stop() { s.conn.mu.Lock() }, with s as the symbol arg0:
//
//	field := AddressOf(arg0, connStep, nil)          // &arg0.conn
//	conn := arg0.Derive(Deref, DerefStep, nil, 0).
//		Derive(Field, connStep, nil, 0)              // arg0.conn, as loading field gives it
//	mu := AddressOf(conn, muStep, nil)               // &arg0.conn.mu
//
// A later s.conn.mu.Unlock() derives the same pointer mu, which is how the two calls are
// known to concern one lock. mu.ToPlace() names it for callers, as &arg0^.conn^.mu.
package term
