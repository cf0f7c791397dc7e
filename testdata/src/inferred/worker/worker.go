// Package worker uses values whose constructor starts a goroutine that only a method ends.
package worker

import (
	"io"

	"fixtures/inferred/worker/stats"
)

// Wrong: a failed copy leaves the goroutine running.
func Copy(dst, progress io.Writer, src io.Reader) error {
	r := stats.NewReporter(progress) // want leak
	n, err := io.Copy(dst, src)
	if err != nil {
		return err
	}
	r.Add(int(n))
	r.Stop()
	return nil
}

// Right: the stop is deferred.
func CopyStopped(dst, progress io.Writer, src io.Reader) error {
	r := stats.NewReporter(progress)
	defer r.Stop()
	n, err := io.Copy(dst, src)
	if err != nil {
		return err
	}
	r.Add(int(n))
	return nil
}

// Wrong: the goroutine waits for more lines for ever.
func Announce(w io.Writer, names []string) {
	p := stats.NewPrinter(w) // want leak
	for _, name := range names {
		p.Print(name)
	}
}

// Right: closing the channel ends the goroutine.
func AnnounceClosed(w io.Writer, names []string) {
	p := stats.NewPrinter(w)
	for _, name := range names {
		p.Print(name)
	}
	p.Close()
}

// Right: the caller owes the stop.
func Resume(w io.Writer, from int) *stats.Reporter {
	r := stats.NewReporter(w)
	r.Add(from)
	return r
}

// Wrong: the reporter from the wrapper is never stopped.
func Count(w io.Writer, lines []string) {
	r := Resume(w, 1) // want leak
	for _, line := range lines {
		r.Add(len(line))
	}
}

// Right: it is stopped.
func CountStopped(w io.Writer, lines []string) {
	r := Resume(w, 1)
	defer r.Stop()
	for _, line := range lines {
		r.Add(len(line))
	}
}
