package syntax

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

// An Editor makes edits of one declaration. Their offsets count from its start.
type Editor struct {
	Text string // of the file
	File *ast.File
	Base token.Pos // of the declaration
}

func (f *Editor) between(from, to token.Pos) string {
	return f.Text[from-f.File.FileStart : to-f.File.FileStart]
}

// Source returns the text of n.
func (f *Editor) Source(n ast.Node) string { return f.between(n.Pos(), n.End()) }

// lineBefore and lineAfter return the two parts of the line of pos, without its ending.
func (f *Editor) lineBefore(pos token.Pos) string {
	text := f.between(f.File.FileStart, pos)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func (f *Editor) lineAfter(pos token.Pos) string {
	line, _, _ := strings.Cut(f.between(pos, f.File.FileEnd), "\n")
	return strings.TrimSuffix(line, "\r")
}

func (f *Editor) indent(pos token.Pos) string {
	line := f.lineBefore(pos)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// Replace puts text in place of what is between two positions.
func (f *Editor) Replace(from, to token.Pos, text string) Edit {
	return Edit{int(from - f.Base), int(to - f.Base), text}
}

// lines gives the line breaks of new text the file's ending and an indentation.
func (f *Editor) lines(text, indent string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\n", Newline(f.Text)+indent)
}

// Before inserts statements in front of stmt, and of the comment that stands over it.
func (f *Editor) Before(stmt ast.Node, text string) Edit {
	pos := stmt.Pos()
	for _, c := range f.File.Comments {
		if c.End() < pos && strings.TrimSpace(f.lineBefore(c.Pos())) == "" {
			if gap := f.between(c.End(), pos); strings.TrimSpace(gap) == "" && strings.Count(gap, "\n") == 1 {
				pos = c.Pos()
			}
		}
	}
	return f.Replace(pos, pos, f.lines(text+"\n", f.indent(stmt.Pos())))
}

// After inserts statements behind stmt.
func (f *Editor) After(stmt ast.Node, text string) Edit {
	return f.behind(stmt.End(), f.indent(stmt.Pos()), text)
}

// Inside inserts statements behind the brace or colon that opens a block.
func (f *Editor) Inside(opening token.Pos, text string) Edit {
	return f.behind(opening+1, f.indent(opening)+"\t", text)
}

// behind leaves a comment at the end of the line where it is.
func (f *Editor) behind(pos token.Pos, indent, text string) Edit {
	rest := f.lineAfter(pos)
	if trimmed := strings.TrimSpace(rest); trimmed == "" || strings.HasPrefix(trimmed, "//") {
		pos += token.Pos(len(rest))
	} else {
		text += "\n"
	}
	return f.Replace(pos, pos, f.lines("\n"+text, indent))
}

// Remove deletes a statement with its line, unless something else is on it.
func (f *Editor) Remove(stmt ast.Node) Edit {
	from, to := stmt.Pos(), stmt.End()
	prefix, rest := f.lineBefore(from), f.lineAfter(to)
	if strings.TrimSpace(prefix+rest) != "" {
		return f.Replace(from, to+token.Pos(len(rest)-len(strings.TrimLeft(rest, " \t;"))), "")
	}
	newline := token.Pos(len(Newline(f.Text)))
	from, to = from-token.Pos(len(prefix)), to+token.Pos(len(rest))+newline
	above, below := f.lineBefore(from-newline), strings.TrimSpace(f.lineAfter(to))
	if above == "" && (below == "" || below == "}") {
		from -= newline
	}
	return f.Replace(from, to, "")
}

// HasComment reports whether there is a comment inside n, or right behind it.
func (f *Editor) HasComment(n ast.Node) bool {
	return strings.HasPrefix(strings.TrimSpace(f.lineAfter(n.End())), "/") ||
		slices.ContainsFunc(f.File.Comments, func(c *ast.CommentGroup) bool { return Within(c, n) })
}

// Block returns "head { body }" on several lines.
func Block(head, body string) string {
	return head + " {\n\t" + strings.ReplaceAll(body, "\n", "\n\t") + "\n}"
}
