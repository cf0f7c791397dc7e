package changes

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// FuzzHunks writes a diff as git does, and wants its hunks back whatever the name and the lines are.
func FuzzHunks(f *testing.F) {
	f.Add("a.go", "\tf.Close()\n", "")
	f.Add("a b.go", "", "x\ny")
	f.Add("caf\u00e9 \"\\\t.go", "x", "y")
	f.Add("sql.go", "-- a comment\n", "++ b/other.go\n")
	f.Add("sql.go", "x\n-- a comment\n", "++ b/other.go\n@@ -1 +1 @@\n")
	f.Add("crlf.go", "x\r\n", "\r\n")
	f.Fuzz(func(t *testing.T, name, removed, added string) {
		if !filepath.IsLocal(name) || filepath.ToSlash(filepath.Clean(name)) != name || name == "." || strings.Contains(name, "\x00") || removed+added == "" {
			return
		}
		var text strings.Builder
		want := map[string][]edit{}
		for _, name := range []string{name, name + ".go"} {
			tab := ""
			if strings.Contains(name, " ") {
				tab = "\t"
			}
			fmt.Fprintf(&text, "diff --git %s %s\nindex 1111111..2222222 100644\n--- %[1]s%[3]s\n+++ %[2]s%[3]s\n", quoted("a/"+name), quoted("b/"+name), tab)
			for _, at := range []int{10, 1 << 20} {
				minus, plus := marked("-", removed), marked("+", added)
				if at == 10 { // only the last line of a file can lack its end
					minus, plus = marked("-", removed+"\n"), marked("+", added+"\n")
				}
				body := strings.Join(slices.Concat(minus, plus), "")
				fmt.Fprintf(&text, "@@ -%s +%s @@ func f() {\n%s", extent(at, len(minus)), extent(at, len(plus)), body)
				file := filepath.Join("top", name)
				want[file] = append(want[file], edit{at, at + len(plus) - 1, dropsCall(body)})
			}
		}
		got, err := parseEdits("top", text.String())
		if err != nil || !maps.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %#v, %v\nwant %#v, from\n%s", got, err, want, &text)
		}
	})
}

func marked(mark, text string) (lines []string) {
	for line := range strings.Lines(text) {
		if !strings.HasSuffix(line, "\n") {
			line += "\n\\ No newline at end of file\n"
		}
		lines = append(lines, mark+line)
	}
	return lines
}

func extent(first, lines int) string {
	switch lines {
	case 0:
		return fmt.Sprintf("%d,0", first-1)
	case 1:
		return fmt.Sprint(first)
	}
	return fmt.Sprintf("%d,%d", first, lines)
}

func quoted(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if i := strings.IndexByte("\a\b\t\n\v\f\r\"\\", c); i >= 0 {
			b.WriteString(`\` + `abtnvfr"\`[i:i+1])
		} else if c < ' ' || c > '~' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	if b.String() == name {
		return name
	}
	return `"` + b.String() + `"`
}
