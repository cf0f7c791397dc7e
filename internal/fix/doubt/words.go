package doubt

import (
	"regexp"
	"slices"
	"strings"
)

// A vocabulary is a list of words that say something of a function whose name has one.
type vocabulary []string

var (
	// frees name the release of what is only memory.
	frees = vocabulary(strings.Fields(`decref free put recycle unref`))
	// GivesBack name a release that does nothing else.
	GivesBack = slices.Concat(frees, strings.Fields(`abort cancel clean cleanup close destroy discard dispose exit leave release return
		rollback stop unload unlock unmap unpin unregister unsubscribe`))
	writes   = vocabulary(strings.Fields(`commit flush kill publish remove rename save sync truncate unlink wait write`))
	recycles = vocabulary(strings.Fields(`free put recycle release return`))
	scrubs   = vocabulary(strings.Fields(`clear discard reset scrub truncate wipe writeto zero`))
	starts   = vocabulary(strings.Fields(`async attach begin enqueue launch register spawn start submit subscribe`))
	// acts name what others can notice for as long as it lasts, and stays a condition that asks for that.
	acts = slices.Concat(starts, strings.Fields(`claim connect dial hold hook install lease listen lock mount reserve run serve
		timer watch`))
	stays   = vocabulary(strings.Fields(`async background daemon detach forever hold keep persist stay`))
	endings = vocabulary(strings.Fields(`abort cancel close commit detach disconnect drain end finish join quit remove rollback
		shutdown stop terminate unbind unlisten unlock unregister unset unsubscribe wait`))
)

var word = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)

func wordsOf(name string) []string {
	words := word.FindAllString(name, -1)
	for i := range words {
		words[i] = strings.ToLower(words[i])
	}
	return words
}

// In reports whether a name has one of the words. They are whole, as in db_close and DecRef, or
// have at least four letters and begin or end another, as in freeaddrinfo and pclose.
func (v vocabulary) In(name string) bool {
	words := wordsOf(name)
	return slices.ContainsFunc(v, func(known string) bool {
		for i, w := range words {
			isPart := len(known) >= 4 && (strings.HasPrefix(w, known) || strings.HasSuffix(w, known))
			if w == known || isPart || i > 0 && words[i-1]+w == known {
				return true
			}
		}
		return false
	})
}

// doesMore reports whether a name says that its function writes, waits or deletes. In CloseWrite, "write" is a noun.
func doesMore(name string) bool {
	words := wordsOf(name)
	return len(words) > 0 && (writes.In(words[0]) || vocabulary{"commit", "flush", "remove", "wait"}.In(name))
}
