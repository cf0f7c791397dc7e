package explain

import (
	"cmp"
	"fmt"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/pairlint/pairlint/internal/flow/verdict"
	"github.com/pairlint/pairlint/rules"
)

// An advisor words what to do about one leak. Users do as it says, so it
// names only calls that they can make, and that leave the other paths right.
type advisor struct {
	*syntax
	verdict.Report
	handle handle
	// away says that the handle's variable is out of scope where the release belongs.
	away bool
}

// name returns a release as the user would write it, or "".
func (a advisor) name(release string) string {
	written := a.handle.spell(a.Obligation, release)
	if a.away && written != "" {
		return method(written)
	}
	return written
}

// advise returns plain's advice for the release, unless a release commits or
// destroys. Then the advice is to choose by how the path ends.
func (a advisor) advise(plain func(release string) string) string {
	release := Release(a.Obligation)
	commit, abort := a.Pair.ReleaseWith(rules.Commits), a.Pair.ReleaseWith(0, rules.Destroys)
	effect := effectOf(a.Obligation)
	if a.Release != "" || !callable(a.Obligation, commit) || !callable(a.Obligation, abort) {
		commit, abort = "", "" // a holder has its own methods
	}
	neverCommits := a.Pair.ReleaseWith(rules.Commits) != "" && !a.Handling.Commits && !a.Handling.HandsOver
	switch {
	case a.Pair.Owed == rules.OnFailure:
		return call(a.name(cmp.Or(abort, release))) + " on the paths that fail"
	case commit != "" && abort != "":
		return a.transaction(commit, abort, neverCommits, plain)
	case effect == rules.Commits && a.name(release) != "":
		return fmt.Sprintf("call %s before its output is read or closed", a.name(release))
	case effect == rules.Destroys && a.Handling.LeaksOnSuccess:
		return "its release deletes data, so ignore this if the data is meant to last"
	case effect == rules.Destroys:
		return call(a.name(release)) + " on the paths that fail"
	case neverCommits:
		return "it is never committed: commit it if its work is to last, and " + plain(a.name(release))
	}
	return plain(a.name(release))
}

// transaction advises on a handle whose work is either committed or given up.
func (a advisor) transaction(commit, abort string, neverCommits bool, plain func(string) string) string {
	giveUp := plain(a.name(abort))
	if a.Pair.EffectOf(abort) == rules.Destroys {
		giveUp = call(a.name(abort)) + " on the paths that fail"
	}
	switch {
	case neverCommits:
		return fmt.Sprintf("it is never committed: call %s if its work is to last, and %s", a.name(commit), giveUp)
	case a.Handling.LeaksOnSuccess:
		return fmt.Sprintf("call %s on each path whose work is to last, and %s", a.name(commit), giveUp)
	}
	return giveUp
}

// call words the call of a release, which is "" if the package can name none.
func call(release string) string {
	if release == "" {
		return "release it"
	}
	return "call " + release
}

// atExit advises on a path that returns with the handle.
func (a advisor) atExit(release string) string {
	switch obstacle := a.obstacleToDefer(release); {
	case release == "":
		return "release it there"
	case obstacle == noObstacle:
		return "call or defer " + release
	case obstacle == releasedLast:
		return fmt.Sprintf("call %s there, or defer it in place of %s", release, a.otherReleases())
	}
	return fmt.Sprintf("call %s there", release)
}

// atPanic advises on a path that unwinds, which only a deferred call can mend.
func (a advisor) atPanic(release string) string {
	if release == "" {
		release = "its release"
	}
	switch a.obstacleToDefer(release) {
	case noObstacle:
		return "defer " + release
	case releasedLast:
		return fmt.Sprintf("defer %s in place of %s", release, a.otherReleases())
	case deferredLate:
		return fmt.Sprintf("move the defer at line %d ahead of that", a.line(a.start(a.Handling.Releases[0])))
	case inLoop, releasedEarly:
		return fmt.Sprintf("move the code that holds it into a function that defers %s", release)
	}
	return fmt.Sprintf("call %s in a deferred function that checks whether it is still owed", release)
}

func (a advisor) otherReleases() string {
	if len(a.Handling.Releases) > 1 {
		return "the other calls"
	}
	return fmt.Sprintf("the call at line %d", a.line(a.start(a.Handling.Releases[0])))
}

// An obstacle is a reason not to add a plain defer after the acquire.
type obstacle uint8

const (
	noObstacle        obstacle = iota
	releasedLast               // other paths call the release, and a defer can replace those calls
	releasedEarly              // they go on to work that must not run while it is held
	releasedOtherwise          // they release it in some other way, so a defer would be a second release
	deferredLate               // the release is deferred already, further down
	handedOver                 // a defer would release what is meant to live on
	inLoop                     // a defer would wait for the last iteration
)

func (a advisor) obstacleToDefer(release string) obstacle {
	others := a.Handling.Releases
	switch {
	case a.Handling.HandsOver:
		return handedOver
	case a.Handling.InLoop:
		return inLoop
	case len(others) == 0, a.isRepeatable():
		return noObstacle
	case len(others) == 1 && a.isDeferred(others[0]):
		return deferredLate
	case slices.ContainsFunc(others, func(other ssa.Instruction) bool { return !a.isCallOf(other, release) }):
		return releasedOtherwise
	case a.handle.keyed && slices.ContainsFunc(others, isFollowedByWork):
		return releasedEarly
	}
	return releasedLast
}

// isRepeatable reports whether the advised release does no harm after another.
// The rules do not say that of a holder's method.
func (a advisor) isRepeatable() bool { return a.Release == "" && a.Pair.RepeatsFrom(a.Origin) }

// isCallOf reports whether instr is an ordinary call of release, beside the acquire.
func (a advisor) isCallOf(instr ssa.Instruction, release string) bool {
	_, isCall := instr.(*ssa.Call)
	return isCall && verdict.InSource(instr).Parent() == verdict.InSource(a.At).Parent() && a.calleeText(instr, "") == release
}

// isFollowedByWork reports whether the function can go on to call, wait or communicate after instr.
func isFollowedByWork(instr ssa.Instruction) bool {
	instr = verdict.InSource(instr)
	block := instr.Block()
	if slices.ContainsFunc(block.Instrs[slices.Index(block.Instrs, instr)+1:], isWork) {
		return true
	}
	seen := map[*ssa.BasicBlock]bool{}
	for queue := slices.Clone(block.Succs); len(queue) > 0; queue = queue[1:] {
		if next := queue[0]; !seen[next] {
			if slices.ContainsFunc(next.Instrs, isWork) {
				return true
			}
			seen[next], queue = true, append(queue, next.Succs...)
		}
	}
	return false
}

func isWork(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.Call:
		_, isBuiltin := instr.Call.Value.(*ssa.Builtin)
		return !isBuiltin
	case *ssa.UnOp:
		return instr.Op == token.ARROW
	case *ssa.Send, *ssa.Select, *ssa.Defer: // a later defer would run while it is held
		return true
	}
	return false
}
