package rules

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/BurntSushi/toml"
)

// An Error is a fault in a rule file.
type Error struct {
	File    string
	Line    int // 0 if the fault is in the file as a whole
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// maxErrors bounds the faults that are reported of one file.
const maxErrors = 10

// A document is a TOML file that is being decoded, with the faults found so far.
type document struct {
	file   string
	lines  map[string]int // nil for a pack
	faults []*Error
}

// A node is one value of a document. Its accessors note a value of the wrong
// type as a fault, and return zero for it as for a key that is absent.
type node struct {
	doc   *document
	path  string
	key   string
	value any // as the TOML decoder gives it; nil if absent
}

// plainText returns data without a byte order mark or carriage returns.
func plainText(file string, data []byte) (string, error) {
	text := string(data)
	if len(text) > MaxFileSize {
		return "", &Error{file, 0, fmt.Sprintf("a rule file is at most %d KiB", MaxFileSize>>10)}
	}
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") || strings.Contains(text[:min(len(text), 2)], "\x00") {
		return "", &Error{file, 0, "the file is in UTF-16 or UTF-32; save it as UTF-8"}
	}
	text = strings.ReplaceAll(strings.TrimPrefix(text, "\ufeff"), "\r\n", "\n")
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) {
			return "", &Error{file, i + 1, "the file is not in UTF-8; save it as UTF-8"}
		}
	}
	return text, nil
}

// parseTOML returns the top-level table of text.
func parseTOML(file, text string, lines map[string]int) (node, error) {
	var table map[string]any
	if _, err := toml.Decode(text, &table); err != nil {
		if syntax, ok := errors.AsType[toml.ParseError](err); ok {
			return node{}, &Error{file, syntax.Position.Line, syntax.Message}
		}
		return node{}, &Error{file, 0, err.Error()}
	}
	return node{doc: &document{file: file, lines: lines}, value: table}, nil
}

// err returns the first faults of the document, in the order of their lines.
func (d *document) err() error {
	slices.SortStableFunc(d.faults, func(a, b *Error) int { return a.Line - b.Line })
	var errs []error
	for _, fault := range d.faults[:min(len(d.faults), maxErrors)] {
		errs = append(errs, fault)
	}
	return errors.Join(errs...)
}

// line returns the line of n, or of the table that lacks it.
func (n node) line() int {
	for path := n.path; path != "" && n.doc.lines != nil; path, _, _ = cutLast(path, "/") {
		if line, ok := n.doc.lines[path]; ok {
			return line
		}
	}
	return 0
}

func (n node) failf(format string, args ...any) {
	n.doc.faults = append(n.doc.faults, &Error{n.doc.file, n.line(), fmt.Sprintf(format, args...)})
}

// check notes err as a fault at n, and reports whether it is nil.
func (n node) check(err error) bool {
	if err != nil {
		n.failf("%v", err)
	}
	return err == nil
}

func (n node) present() bool { return n.value != nil }

func (n node) get(key string) node {
	table, _ := n.value.(map[string]any)
	return node{n.doc, childPath(n.path, key), key, table[key]}
}

// isTable reports whether n is a table that has only the given keys.
func (n node) isTable(keys []string) bool {
	table, ok := n.value.(map[string]any)
	if !ok {
		n.failf("%s must be a table", n.key)
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(keys, key) {
			ok = n.get(key).check(unknownKey(key, keys))
		}
	}
	return ok
}

// list returns the elements of an array, or else the one value.
func (n node) list() []node {
	var nodes []node
	add := func(v any) { nodes = append(nodes, node{n.doc, childPath(n.path, strconv.Itoa(len(nodes))), n.key, v}) }
	switch array := n.value.(type) {
	case nil:
	case []any:
		for _, v := range array {
			add(v)
		}
	case []map[string]any:
		for _, v := range array {
			add(v)
		}
	default:
		return []node{n}
	}
	return nodes
}

func (n node) text() (string, bool) {
	s, ok := n.value.(string)
	if !ok && n.present() {
		n.failf("%s must be a string", n.key)
	}
	return s, ok
}

// stated returns the boolean, or nil if there is none.
func (n node) stated() *bool {
	if b, ok := n.value.(bool); ok {
		return &b
	}
	if n.present() {
		n.failf("%s must be true or false, without quotes", n.key)
	}
	return nil
}

func (n node) flag(otherwise bool) bool {
	overwrite(&otherwise, n.stated())
	return otherwise
}

// parsed returns what parse makes of the string n, or nil if it is absent or bad.
func parsed[T any](n node, parse func(string) (T, error)) *T {
	text, ok := n.text()
	if !ok {
		return nil
	}
	v, err := parse(text)
	if !n.check(err) {
		return nil
	}
	return &v
}

// parsedList is parsed for a string or a list of them.
func parsedList[T any](n node, parse func(string) (T, error)) []T {
	var all []T
	for _, item := range n.list() {
		if v := parsed(item, parse); v != nil {
			all = append(all, *v)
		}
	}
	return all
}
