package main

import (
	"fmt"
	"io"
	"slices"
)

// A kind is a row of the table.
type kind string

const (
	unlock  kind = "An unlock"
	cMemory kind = "A release of C memory"
	other   kind = "Any other"
	anyKind kind = "All"
	nearby  kind = "Of those, beside the acquire"
)

// kindOf goes by name, since rules.Lock also covers wait groups and semaphores.
func kindOf(pair string) kind {
	switch pair {
	case "sync.mutex", "sync.rlock", "libc.mutex":
		return unlock
	case "libc.memory":
		return cMemory
	}
	return other
}

// writeTable writes Markdown, for the manual.
func writeTable(w io.Writer, verdicts []verdict) {
	deleted, reported := map[kind]int{}, map[kind]int{}
	for _, v := range verdicts {
		kinds := []kind{kindOf(v.pair), anyKind}
		if !v.isRemote {
			kinds = append(kinds, nearby)
		}
		for _, k := range kinds {
			deleted[k]++
			if v.reported {
				reported[k]++
			}
		}
	}
	fmt.Fprint(w, "\n| Deleted | Deletions | Reported |\n|---|---|---|\n")
	for _, k := range []kind{unlock, cMemory, other, anyKind, nearby} {
		share := ""
		if deleted[k] > 0 {
			share = fmt.Sprintf(" (%.0f%%)", 100*float64(reported[k])/float64(deleted[k]))
		}
		fmt.Fprintf(w, "| %s | %d | %d%s |\n", k, deleted[k], reported[k], share)
	}
}

func writeMisses(w io.Writer, verdicts []verdict) {
	missed := slices.DeleteFunc(slices.Clone(verdicts), func(v verdict) bool { return v.reported })
	slices.SortFunc(missed, func(a, b verdict) int { return a.compare(b.release) })
	if len(missed) > 0 {
		fmt.Fprint(w, "\nMissed:\n")
	}
	for _, v := range missed {
		fmt.Fprintln(w, v.release)
	}
}
