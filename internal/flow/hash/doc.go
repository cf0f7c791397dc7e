// Package hash makes the 64-bit keys by which the engine tells terms and states apart.
//
// Every function is pure and has no seed, so a run takes the same paths on every machine. Equal keys are
// taken for equal things, with no second comparison. Of the project it imports only summary, for its Range.
//
// A key is built by folding parts in with [Mix], whose operands do not commute:
//
//	key := hash.Mix(hash.String(name), hash.Bit(deferred))
package hash
