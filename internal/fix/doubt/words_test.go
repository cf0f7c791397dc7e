package doubt

import "testing"

func TestWordsOfAName(t *testing.T) {
	for name, want := range map[string]bool{
		"db_close": true, "DecRef": true, "freeaddrinfo": true, "pclose": true, "Put": true,
		"Compute": false, "Output": false, "Finish": false,
	} {
		if got := GivesBack.In(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestCommentsThatMeanItToLast(t *testing.T) {
	for comment, want := range map[string]bool{
		"We leak it on purpose.":                  true,
		"The file is deliberately left open.":     true,
		"C owns it now, so don't free it.":        true,
		"It must not be closed before the exit.":  true,
		"The caller must unlock the mutex.":       true,
		"BUG: f is never closed.":                 false,
		"Never closed if the header is bad.":      false,
		"The early returns do not unlock.":        false,
		"The error is deliberately ignored.":      false,
		"The caller must close the other's body.": false,
	} {
		if got := meantToLast.MatchString(comment); got != want {
			t.Errorf("%q: got %v", comment, got)
		}
	}
}
