package survey

import (
	"slices"
	"strings"

	"github.com/pairlint/pairlint/internal/infer/words"
	"github.com/pairlint/pairlint/rules"
)

// A proposal that is turned on makes -fix write its release, so a wrong one can
// delete what the program meant to keep. A name is only the first evidence:
// x_delete frees what x_new made, and git_branch_delete deletes a branch.

// The words in the name of a release, by what they suggest.
var (
	// freeingWords say that a function ends the handle and nothing else.
	freeingWords = []string{"free", "release", "unref", "decref", "dispose", "dealloc"}
	benignWords  = slices.Concat(freeingWords, []string{
		"close", "unlock", "runlock", "leave", "exit", "end", "stop", "cancel", "done", "put", "rollback", "abort",
		"finalize", "unmap", "unpin", "unload", "deinit", "disconnect", "shutdown",
	})
	// harmfulWords say that it deletes data, or makes a change final.
	harmfulWords = []string{
		"remove", "rm", "rmdir", "del", "drop", "unlink", "truncate", "purge", "prune", "erase", "wipe", "shred",
		"expunge", "kill", "terminate", "revoke", "uninstall", "commit", "publish", "submit", "save",
	}
	// memoryWords mark an acquire that only makes an object in memory, which is all that its "delete" deletes.
	memoryWords = []string{"new", "alloc", "malloc", "allocate"}
)

// Calls into these standard packages only compute, or can change what is outside the process.
var (
	computingPackages = []string{"strings", "bytes", "strconv", "path", "path/filepath", "math", "errors", "fmt", "slices"}
	outwardPackages   = []string{"os/exec", "net/http", "net/rpc", "database/sql"}
)

// A harm says whether calling a release can cost the user data.
type harm uint8

const (
	harmless harm = iota
	unsure
	harmful
)

// Vetted returns the candidates that are fit to propose, each with the effect of
// its release. Where that may destroy data, the effect says that it does.
func (s *Survey) Vetted() []Candidate {
	var vetted []Candidate
	known := map[Candidate]*Candidate{}
	for _, c := range s.Candidates {
		if _, ok := known[c]; !ok {
			known[c] = s.vet(c)
		}
		if known[c] != nil {
			vetted = append(vetted, *known[c])
		}
	}
	return vetted
}

func (s *Survey) vet(c Candidate) *Candidate {
	reached := s.reach(c.Release)
	c.Effect = s.effectOf(reached)
	risk := s.harmOf(c, reached)
	if c.Effect == rules.Destroys || risk == harmful || c.Deferred && c.Kind == "" && s.isPure(c.Acquire) {
		return nil
	}
	if risk == unsure {
		c.Effect = rules.Destroys
	}
	return &c
}

// harmOf weighs the name of a release against its rivals and what it reaches.
func (s *Survey) harmOf(c Candidate, reached []string) harm {
	acquire := wordsOf(c.Acquire)
	// A word that both names have is part of the noun: delete_options_new, delete_options_free.
	own := slices.DeleteFunc(wordsOf(c.Release), func(w string) bool { return slices.Contains(acquire, w) })
	_, inSight := s.Bodies[c.Release]
	isC := strings.HasPrefix(c.Release, "C.")
	goesOutward := slices.ContainsFunc(reached[1:], s.mayDelete)
	switch {
	case words.HasAny(own, harmfulWords...):
		return harmful
	case words.HasAny(own, "delete", "destroy") && (c.Rival || goesOutward):
		return harmful
	case words.HasAny(own, "delete") && words.HasAny(acquire, memoryWords...) && (isC || inSight):
		return harmless
	case words.HasAny(own, "delete") && !isC:
		return harmful
	case words.HasAny(own, "delete"), words.HasAny(own, "destroy") && words.HasAny(acquire, "open", "load", "lookup"):
		return unsure // what was only opened existed before
	case words.HasAny(own, "destroy"), words.HasAny(own, benignWords...):
		return harmless
	case inSight && !goesOutward:
		return harmless
	}
	return unsure
}

// mayDelete reports whether fn is out of sight, and either sends commands or is named as if it deleted data.
func (s *Survey) mayDelete(fn string) bool {
	if _, inSight := s.Bodies[fn]; inSight || len(s.Called[fn].Pairs) > 0 && s.Called[fn].Standard {
		return false
	}
	switch pkg := packageOf(fn); {
	case s.Called[fn].Standard:
		return slices.Contains(outwardPackages, pkg)
	case pkg == "C":
		frees := words.HasAny(wordsOf(fn), freeingWords...) || words.HasAny(wordsOf(fn), "destroy") // as remove_options_free does
		return words.HasAny(wordsOf(fn), harmfulWords...) && !frees
	}
	return words.HasAny(wordsOf(fn), harmfulWords...) || words.HasAny(wordsOf(fn), "delete", "exec")
}

// isPure reports whether fn is seen only to compute its result or to look it up, so that it acquires nothing.
func (s *Survey) isPure(fn string) bool {
	return !slices.ContainsFunc(s.reach(fn), func(fn string) bool {
		if body, inSight := s.Bodies[fn]; inSight {
			return body.Acts
		}
		return !slices.Contains(computingPackages, packageOf(fn))
	})
}

// wordsOf returns the words of a function's own name, given its full one.
func wordsOf(fn string) []string { return words.Split(fn[strings.LastIndexByte(fn, '.')+1:]) }

// packageOf returns the package path in the full name of a function or method.
func packageOf(fn string) string {
	fn = strings.TrimLeft(fn, "(*")
	if end := strings.IndexAny(fn, "[)"); end >= 0 {
		fn = fn[:end]
	}
	return fn[:max(strings.LastIndexByte(fn, '.'), 0)]
}
