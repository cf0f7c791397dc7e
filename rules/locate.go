package rules

import (
	"fmt"
	"strconv"
	"strings"
)

// The TOML decoder recurses on nesting, and copies the name of a table for each of its keys.
const (
	maxDepth = 16  // of tables and arrays; the format needs 5
	maxKey   = 128 // bytes
)

// A locator finds the line of each key and array element of a TOML text, which
// the decoder does not tell. It accepts any text, and judges only by the limits.
type locator struct {
	text    string // what is left
	line    int
	lines   map[string]int // by path, such as "pair/0/acquire/1/value"
	lengths map[string]int // of the arrays of tables so far
	excess  string         // the limit that was passed, if one was; the scan then ends on its line
}

func locate(text string) *locator {
	l := &locator{text: text, line: 1, lines: map[string]int{}, lengths: map[string]int{}}
	table := ""
	for l.more() {
		switch {
		case l.take("[["):
			table = l.header(true)
		case l.take("["):
			table = l.header(false)
		default:
			l.keyValue(table)
		}
	}
	return l
}

func (l *locator) header(array bool) string {
	path := l.key("", true)
	l.take("]")
	if !array {
		return path
	}
	l.take("]")
	l.lengths[path]++
	return l.enter(path, strconv.Itoa(l.lengths[path]-1))
}

// key reads a dotted key. In a header, a part that names an array of tables stands for its last.
func (l *locator) key(path string, header bool) string {
	for l.more() {
		path = l.enter(path, strings.Trim(l.token(".=[]{},# \t\n"), `"'`))
		if !l.take(".") {
			break
		}
		if n := l.lengths[path]; header && n > 0 {
			path = l.enter(path, strconv.Itoa(n-1))
		}
	}
	return path
}

func (l *locator) keyValue(table string) {
	if path := l.key(table, false); l.take("=") {
		l.value(path)
	}
}

func (l *locator) value(path string) {
	switch {
	case l.take("["):
		for i := 0; l.more() && !l.take("]"); i++ {
			l.value(l.enter(path, strconv.Itoa(i)))
			l.take(",")
		}
	case l.take("{"):
		for l.more() && !l.take("}") {
			l.keyValue(path)
			l.take(",")
		}
	case l.more():
		l.token("[]{},#\n")
	}
}

// enter notes the line of a child of path, and stops the scan at a limit.
func (l *locator) enter(path, child string) string {
	path = childPath(path, child)
	if _, seen := l.lines[path]; !seen {
		l.lines[path] = l.line
	}
	switch {
	case strings.Count(path, "/") > maxDepth:
		l.excess, l.text = fmt.Sprintf("tables and arrays nest at most %d deep", maxDepth), ""
	case len(child) > maxKey:
		l.excess, l.text = fmt.Sprintf("a key is at most %d bytes long", maxKey), ""
	}
	return path
}

// childPath keeps paths short, and their slashes a measure of depth, whatever the key.
func childPath(path, child string) string {
	return path + "/" + strings.ReplaceAll(child[:min(len(child), 32)], "/", "_")
}

// token reads a string, or else at least one byte and up to any of stops.
func (l *locator) token(stops string) string {
	n := len(l.text)
	if quote := l.text[:1]; quote == `"` || quote == "'" {
		n = stringLength(l.text, quote)
	} else if i := strings.IndexAny(l.text[1:], stops); i >= 0 {
		n = i + 1
	}
	return l.advance(n)
}

func stringLength(text, quote string) int {
	end := quote
	if long := strings.Repeat(quote, 3); strings.HasPrefix(text, long) {
		end = long
	}
	for i := len(end); i < len(text); i++ {
		switch {
		case text[i] == '\\' && quote == `"`:
			i++
		case strings.HasPrefix(text[i:], end):
			return len(text) - len(strings.TrimLeft(text[i:], quote))
		}
	}
	return len(text)
}

// more skips space and comments, and reports whether any text is left.
func (l *locator) more() bool {
	for {
		l.advance(len(l.text) - len(strings.TrimLeft(l.text, " \t\n")))
		if !strings.HasPrefix(l.text, "#") {
			return l.text != ""
		}
		l.token("\n")
	}
}

func (l *locator) take(s string) bool {
	if !l.more() || !strings.HasPrefix(l.text, s) {
		return false
	}
	l.advance(len(s))
	return true
}

func (l *locator) advance(n int) string {
	read := l.text[:n]
	l.text, l.line = l.text[n:], l.line+strings.Count(read, "\n")
	return read
}
