// Package assumption lists the guesses that the analysis makes, so that none passes for a proof.
//
// Code makes a guess only through an Assume method, and only where it ends an obligation,
// closes a branch that was open, or leads to a finding. An obligation that needs a guess of the
// first two groups to have no leak is assumed, and not released. A bound is no guess: what
// depends on the part past it is undecided.
//
// For example, after "jobs <- f" nothing in sight closes f. The path ends with no leak and with
// [NewOwner] in its [Set]; [Set.Excuses] is then true, and the set prints as "new-owner".
//
// Each constant is one bit, is in one group, and has the row of the table at its bit's index.
// Each row has a fixture in testdata/src/assumed. The package has no state, and imports nothing of the project.
package assumption
