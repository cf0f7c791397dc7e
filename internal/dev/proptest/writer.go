package proptest

import (
	"fmt"
	"go/format"
	"strings"
)

// A writer collects the lines of one function, and keeps it clear of the
// compiler's complaints about unused variables and labels.
type writer struct {
	lines []line
	names int
	used  map[string]bool
}

// A line is dropped if the name in ifUsed is not used, or that in ifUnused is.
type line struct{ text, ifUsed, ifUnused string }

func (w *writer) emit(format string, args ...any) {
	w.lines = append(w.lines, line{text: fmt.Sprintf(format, args...)})
}

// within emits a block, and the text that follows its closing brace.
func (w *writer) within(head string, body func(), tail string) {
	w.emit("%s {", head)
	body()
	w.emit("}%s", tail)
}

// when emits body under cond, or bare if cond is empty.
func (w *writer) when(cond string, body func()) {
	if cond == "" {
		body()
		return
	}
	w.within("if "+w.use(cond), body, "")
}

// fresh returns a new name.
func (w *writer) fresh(prefix string) string {
	w.names++
	return fmt.Sprint(prefix, w.names)
}

// declared must follow the declaration of a variable that may never be read.
func (w *writer) declared(name string) {
	w.lines = append(w.lines, line{text: "_ = " + name, ifUnused: name})
}

func (w *writer) label(name string) {
	w.lines = append(w.lines, line{text: name + ":", ifUsed: name})
}

// use notes that the names in expr are read, and returns it.
func (w *writer) use(expr string) string {
	for name := range strings.FieldsFuncSeq(expr, func(r rune) bool { return strings.ContainsRune(" .,!&()", r) }) {
		w.used[name] = true
	}
	return expr
}

// source returns the formatted function with the given header.
func (w *writer) source(header string) string {
	var b strings.Builder
	b.WriteString(header + " {\n")
	for _, l := range w.lines {
		if (l.ifUsed == "" || w.used[l.ifUsed]) && !w.used[l.ifUnused] {
			b.WriteString(l.text + "\n")
		}
	}
	b.WriteString("}\n")
	src, err := format.Source([]byte(b.String()))
	if err != nil {
		panic(fmt.Sprintf("generated bad syntax: %v\n%s", err, &b))
	}
	return string(src)
}
