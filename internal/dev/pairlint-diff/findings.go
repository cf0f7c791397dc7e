package main

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// A finding is one entry of pairlint's text output.
type finding struct {
	place string // "file:line:col: check"
	text  string // all its lines
}

var firstLine = regexp.MustCompile(`^(\S.*?:\d+:\d+: [a-z-]+): `)

func parse(output string) ([]finding, error) {
	var findings []finding
	for line := range strings.Lines(output) {
		if m := firstLine.FindStringSubmatch(line); m != nil {
			findings = append(findings, finding{place: m[1], text: line})
		} else if len(findings) > 0 && strings.HasPrefix(line, " ") {
			findings[len(findings)-1].text += line
		} else {
			return nil, fmt.Errorf("not a finding: %q", line)
		}
	}
	return findings, nil
}

// lines takes each line of pairlint-dump's output for a finding.
func lines(output string) ([]finding, error) {
	var all []finding
	for line := range strings.Lines(output) {
		all = append(all, finding{place: line, text: line})
	}
	return all, nil
}

// without returns those of findings that have no counterpart in others.
func without(findings, others []finding, messages bool) []finding {
	key := func(f finding) string {
		if messages {
			return f.text
		}
		return f.place
	}
	counts := map[string]int{}
	for _, f := range others {
		counts[key(f)]++
	}
	var rest []finding
	for _, f := range findings {
		if counts[key(f)]--; counts[key(f)] < 0 {
			rest = append(rest, f)
		}
	}
	return rest
}

func list(w io.Writer, mark string, findings []finding) {
	for _, f := range findings {
		for line := range strings.Lines(f.text) {
			fmt.Fprint(w, mark, " ", line)
		}
	}
}
