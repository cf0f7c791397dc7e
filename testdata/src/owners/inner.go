package owners

import (
	"os"
	"sync/atomic"

	"fixtures/owners/fsx"
)

// What a wrapper does with its handle inside is no hand-over.
func PollOnce(path string) error {
	w, err := fsx.Watch(path) // want leak
	if err != nil {
		return err
	}
	w.Poll()
	return nil
}

// Right: a release after a call that said false says nothing of one that says true.
func Publish(current *atomic.Pointer[os.File], path string) error {
	f, err := os.Open(path) // undecided
	if err != nil {
		return err
	}
	if !current.CompareAndSwap(nil, f) {
		f.Close()
	}
	return nil
}

func TouchBoth(a, b string) {
	touch := func(path string) {
		f, err := os.Create(path) // want leak
		if err == nil {
			f.WriteString("\n")
		}
	}
	touch(a)
	touch(b)
}
