package rules

import (
	"slices"
	"strings"
)

const (
	variable = "{x}"
	// maxWildcards bounds the work of [bindings].
	maxWildcards = 3
)

func isPattern(s string) bool { return strings.ContainsAny(s, "*{") }

// bindings returns each text for {x} with which pattern matches s, longest
// first. A pattern with no {x} that matches has the one binding "".
func bindings(pattern, s string) []string {
	before, after, found := strings.Cut(pattern, variable)
	if !found {
		if glob(pattern, s) {
			return []string{""}
		}
		return nil
	}
	var xs []string
	for start := range len(s) {
		if !glob(before, s[:start]) {
			continue
		}
		for end := len(s); end > start; end-- {
			if glob(after, s[end:]) {
				xs = append(xs, s[start:end])
			}
		}
	}
	slices.SortStableFunc(xs, func(a, b string) int { return len(b) - len(a) })
	return xs
}

// glob reports whether s matches pattern, in which * is any text.
func glob(pattern, s string) bool {
	head, tail, found := strings.Cut(pattern, "*")
	if !found {
		return pattern == s
	}
	s, ok := strings.CutPrefix(s, head)
	for ok {
		var part string
		if part, tail, found = strings.Cut(tail, "*"); !found {
			return strings.HasSuffix(s, part)
		}
		_, s, ok = strings.Cut(s, part)
	}
	return false
}

// match returns the bindings with which the rule's name n stands for the function f.
func (n name) match(f name) []string {
	if !n.inPackage(f.pkg) || n.isMethod() != f.isMethod() {
		return nil
	}
	if strings.Contains(n.recv, variable) {
		n.recv, n.fn, f.recv, f.fn = n.fn, n.recv, f.fn, f.recv
	}
	if !glob(n.recv, f.recv) {
		return nil
	}
	return bindings(n.fn, f.fn)
}

func (n name) inPackage(path string) bool { return n.pkg == path || n.pkg == withoutMajor(path) }

// withoutMajor removes a module's major-version suffix from a package path.
func withoutMajor(path string) string {
	if !strings.Contains(path, "/v") && !strings.HasPrefix(path, "gopkg.in/") {
		return path
	}
	elems := strings.Split(path, "/")
	if !strings.Contains(elems[0], ".") {
		return path // math/rand/v2 is not a version of math/rand
	}
	for i, elem := range elems {
		if base, n, found := cutLast(elem, ".v"); found && elems[0] == "gopkg.in" && isNumber(n) {
			elems[i] = base
			break
		}
		if n, found := strings.CutPrefix(elem, "v"); found && isNumber(n) && n != "0" && n != "1" {
			elems = slices.Delete(elems, i, i+1)
			break
		}
	}
	return strings.Join(elems, "/")
}

// withoutABI removes from a C name the suffixes that CUDA's macros add to it.
func withoutABI(fn string) string {
	fn = strings.TrimSuffix(strings.TrimSuffix(fn, "_ptsz"), "_ptds")
	if base, n, found := cutLast(fn, "_v"); found && isNumber(n) {
		return base
	}
	return fn
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }
