//go:build unix

package format_test

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/pairlint/pairlint/internal/cli/format"
	"github.com/pairlint/pairlint/internal/report"
)

// Each of these would mean something in one of the formats.
const (
	name    = "a:b, #50%\n\x1b[2J.go"
	message = "m[\"k\"](1) {0} 100%\n::stop\u202e"
	code    = "\t/* é😀 */ open(\"\x1b[31m\")"
)

func render(t *testing.T, write format.Writer) string {
	t.Helper()
	dir := t.TempDir()
	file := filepath.Join(dir, name)
	if err := os.WriteFile(file, []byte(code+"\r\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	start := report.Position{File: file, Line: 1, Column: strings.Index(code, "open") + 1}
	end := report.Position{File: file, Line: 1, Column: start.Column + 4}
	findings := []report.Finding{{Check: "leak", Start: start, End: end, Message: message, Path: []report.Step{{Position: start, Text: "one\rtwo"}}}}
	report.Fingerprint(dir, findings)
	var out strings.Builder
	if err := write(&out, &report.Report{Dir: dir, Root: dir, Version: "v1", Findings: findings}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestMain(m *testing.M) {
	_ = os.Unsetenv("GITHUB_ACTIONS")
	m.Run()
}

func TestLineFormats(t *testing.T) {
	const (
		place = `a:b, #50%\n\x1b[2J.go:1:15: `
		head  = place + `leak: m["k"](1) {0} 100%\n::stop\u202e` + "\n"
		step  = "    " + place + `one\rtwo` + "\n"
	)
	for _, test := range []struct {
		name  string
		write format.Writer
		want  string
	}{
		{"text", format.Text, head + step},
		{"terminal", format.Terminal(false), head + step + `        1 | /* é😀 */ open("\x1b[31m")` + "\n\n"},
		{"github", format.GitHub, `::error file=a%3Ab%2C #50%25%0A\x1b[2J.go,line=1,col=15,endColumn=19,title=pairlint leak::` +
			`m["k"](1) {0} 100%25\n::stop\u202e%0A    a:b, #50%25\n\x1b[2J.go:1:15: one\rtwo` + "\n"},
	} {
		if got := render(t, test.write); got != test.want {
			t.Errorf("%s:\n got %q\nwant %q", test.name, got, test.want)
		}
	}
}

func TestJSON(t *testing.T) {
	var got struct{ Findings []report.Finding }
	if err := json.Unmarshal([]byte(render(t, format.JSON)), &got); err != nil {
		t.Fatal(err)
	}
	if f := got.Findings[0]; f.Start.File != name || f.Path[0].File != name || f.Message != message {
		t.Errorf("the finding came back as %+v", f)
	}
}

func TestSARIF(t *testing.T) {
	log, err := sarif.FromString(render(t, format.SARIF))
	if err != nil {
		t.Fatal(err)
	}
	if err := log.Validate(); err != nil {
		t.Fatal(err)
	}
	result := log.Runs[0].Results[0]
	at := result.Locations[0].PhysicalLocation
	if uri, err := url.Parse(*at.ArtifactLocation.URI); err != nil || uri.Scheme != "" || filepath.Clean(uri.Path) != name {
		t.Errorf("the URI %q does not name the file: %v", *at.ArtifactLocation.URI, err)
	}
	if *at.Region.StartColumn != 12 || *at.Region.EndColumn != 16 {
		t.Errorf("the columns are %d to %d, want 12 to 16 in UTF-16", *at.Region.StartColumn, *at.Region.EndColumn)
	}
	if want := `m\["k"\](1) {{0}}`; !strings.HasPrefix(*result.Message.Text, want) {
		t.Errorf("the message is %q, want it to start with %q", *result.Message.Text, want)
	}
}
