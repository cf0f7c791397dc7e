package rewrite

import (
	"cmp"
	"errors"
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// An Edit replaces the bytes from Start up to End.
type Edit struct {
	Start, End int
	Text       string
}

// Apply returns text with the edits. Insertions at one place keep their order.
func Apply(text string, edits []Edit) (string, error) {
	edits = slices.Clone(edits)
	slices.SortStableFunc(edits, func(a, b Edit) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var b strings.Builder
	done := 0
	for _, e := range edits {
		if e.Start < done || e.End < e.Start || e.End > len(text) {
			return "", errors.New("the edits overlap")
		}
		b.WriteString(text[done:e.Start] + e.Text)
		done = e.End
	}
	return b.String() + text[done:], nil
}

// Shift returns where the byte at an offset is after the edits, or -2 if they replace it.
func Shift(offset int, edits []Edit) int {
	shifted := offset
	for _, e := range edits {
		if e.End <= offset {
			shifted += len(e.Text) - (e.End - e.Start)
		} else if e.Start <= offset {
			return -2
		}
	}
	return shifted
}

// Newline returns the line ending that text uses.
func Newline(text string) string {
	if line, _, _ := strings.Cut(text, "\n"); strings.HasSuffix(line, "\r") {
		return "\r\n"
	}
	return "\n"
}

func (f *Function) between(from, to token.Pos) string {
	return f.Text[from-f.File.FileStart : to-f.File.FileStart]
}

func (f *Function) source(n ast.Node) string { return f.between(n.Pos(), n.End()) }

// lineBefore and lineAfter return the two parts of the line of pos, without its ending.
func (f *Function) lineBefore(pos token.Pos) string {
	text := f.between(f.File.FileStart, pos)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func (f *Function) lineAfter(pos token.Pos) string {
	line, _, _ := strings.Cut(f.between(pos, f.File.FileEnd), "\n")
	return strings.TrimSuffix(line, "\r")
}

func (f *Function) indent(pos token.Pos) string {
	line := f.lineBefore(pos)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (f *Function) replace(from, to token.Pos, text string) Edit {
	return Edit{int(from - f.Decl.Pos()), int(to - f.Decl.Pos()), text}
}

// lines gives the line breaks of new text the file's ending and an indentation.
func (f *Function) lines(text, indent string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", Newline(f.Text)+indent)
}

// before inserts statements in front of stmt.
func (f *Function) before(stmt ast.Node, text string) Edit {
	return f.replace(stmt.Pos(), stmt.Pos(), f.lines(text+"\n", f.indent(stmt.Pos())))
}

// after inserts statements behind stmt.
func (f *Function) after(stmt ast.Node, text string) Edit {
	return f.behind(stmt.End(), f.indent(stmt.Pos()), text)
}

// inside inserts statements behind the brace or colon that opens a block.
func (f *Function) inside(opening token.Pos, text string) Edit {
	return f.behind(opening+1, f.indent(opening)+"\t", text)
}

// behind leaves a comment at the end of the line where it is.
func (f *Function) behind(pos token.Pos, indent, text string) Edit {
	rest := f.lineAfter(pos)
	if trimmed := strings.TrimSpace(rest); trimmed == "" || strings.HasPrefix(trimmed, "//") {
		pos += token.Pos(len(rest))
	} else {
		text += "\n"
	}
	return f.replace(pos, pos, f.lines("\n"+text, indent))
}

// remove deletes a statement with its line, unless something else is on it.
func (f *Function) remove(stmt ast.Node) Edit {
	from, to := stmt.Pos(), stmt.End()
	prefix, rest := f.lineBefore(from), f.lineAfter(to)
	if strings.TrimSpace(prefix+rest) != "" {
		return f.replace(from, to+token.Pos(len(rest)-len(strings.TrimLeft(rest, " \t;"))), "")
	}
	newline := token.Pos(len(Newline(f.Text)))
	from, to = from-token.Pos(len(prefix)), to+token.Pos(len(rest))+newline
	above, below := f.lineBefore(from-newline), strings.TrimSpace(f.lineAfter(to))
	if above == "" && (below == "" || below == "}") {
		from -= newline
	}
	return f.replace(from, to, "")
}

func (f *Function) hasComment(n ast.Node) bool {
	return slices.ContainsFunc(f.File.Comments, func(c *ast.CommentGroup) bool { return within(c, n) })
}

// block returns "head { body }" on several lines.
func block(head, body string) string {
	return head + " {\n\t" + strings.ReplaceAll(body, "\n", "\n\t") + "\n}"
}
