package gocode

import (
	"go/types"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/code/cgo"
	"github.com/pairlint/pairlint/internal/infer/words"
)

// Names only choose what is looked at. A stack's Push and Pop do opposite things to one place too, and are no pair.
var (
	// releaseVerbs start the name of a function that can end a handle. The fittest to advise come first.
	releaseVerbs = []string{
		"close", "release", "free", "stop", "discard", "rollback", "unsubscribe", "unregister", "deregister", "unwatch",
		"unref", "decref", "decrref", "unpin", "unlock", "dispose", "destroy", "cleanup", "shutdown", "disconnect", "terminate",
		"teardown", "cancel", "abort", "done", "end", "finish", "recycle", "drain", "commit",
	}
	// returningVerbs start that of a function which takes something back into a pool.
	returningVerbs = []string{"put", "release", "free", "return", "recycle", "close", "dispose", "done", "give", "checkin", "unref", "reclaim"}
	// takingVerbs start that of one which makes no secret of having to be undone.
	takingVerbs = []string{"acquire", "borrow", "lease", "checkout", "reserve", "lock", "enter", "obtain"}
	// makingVerbs start that of one which makes something, and does not find it.
	makingVerbs = []string{"new", "open", "create", "dial", "connect", "listen", "accept", "begin", "start", "subscribe", "acquire"}

	namedVerbs = map[string]verb{
		"add": enters, "insert": enters, "push": enters, "store": enters, "register": enters, "put": enters, "set": enters,
		"remove": removes, "delete": removes, "del": removes, "unregister": removes, "deregister": removes,
		"inc": raises, "incr": raises, "increment": raises, "ref": raises, "retain": raises, "begin": raises, "acquire": raises,
		"dec": lowers, "decr": lowers, "decrement": lowers, "unref": lowers, "release": lowers, "done": lowers,
	}
)

// verbOfName returns what a function that is out of sight is named as doing, or 0.
func verbOfName(fn *types.Func) verb {
	if fn == nil {
		return 0
	}
	parts := words.Split(fn.Name())
	if parts[0] == "load" || parts[0] == "compare" {
		return namedVerbs[parts[len(parts)-1]] // LoadOrStore, CompareAndDelete
	}
	return namedVerbs[parts[0]]
}

// rankOfRelease returns the index in releaseVerbs of the word that a name starts or ends with, or -1.
func rankOfRelease(name string) int {
	parts := words.Split(name)
	if i := slices.Index(releaseVerbs, strings.Join(parts, "")); i >= 0 {
		return i
	}
	for _, w := range []string{parts[0], parts[len(parts)-1]} {
		if i := slices.Index(releaseVerbs, w); i >= 0 && !words.HasAny(parts[:1], "is", "on", "set", "get", "has", "can", "should", "wait", "notify") {
			return len(releaseVerbs) + i
		}
	}
	return -1
}

func isReleaseName(name string) bool { return rankOfRelease(name) >= 0 }

// isPlainRelease reports whether a name is such a verb and nothing else.
func isPlainRelease(name string) bool {
	return isReleaseName(name) && rankOfRelease(name) < len(releaseVerbs)
}

// startsWith reports whether the first word of a function's name, after any "try" or "must", is one of some verbs.
func startsWith(fn *types.Func, verbs []string) bool {
	parts := words.Split(fn.Name())
	if len(parts) > 1 && (parts[0] == "try" || parts[0] == "must") {
		parts = parts[1:]
	}
	return slices.Contains(verbs, parts[0])
}

// releasedOperand returns the operand that a function is named as ending, counting the receiver, or -1.
func releasedOperand(fn *types.Func) int {
	if name := cgo.Name(fn.Name()); name != "" {
		if words.HasAny(words.Split(name), "free", "destroy", "close", "release", "unref", "dispose", "delete", "finalize") {
			return 0
		}
		return -1
	}
	sig := fn.Signature()
	switch {
	case !isReleaseName(fn.Name()) && !startsWith(fn, returningVerbs):
		return -1
	case sig.Recv() != nil && sig.Params().Len() == 1 && namedOf(sig.Params().At(0).Type()) != nil && !isStatus(sig.Params().At(0).Type()):
		return 1 // as in pool.Put(conn)
	}
	return 0
}

// isStatus reports whether a parameter of type t tells a release how or why to end, and not what.
func isStatus(t types.Type) bool {
	_, isBasic := t.Underlying().(*types.Basic)
	return isContext(t) || isError(t) || isBasic
}
