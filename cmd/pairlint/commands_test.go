package main

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/creack/pty"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/rogpeppe/go-internal/testscript"
)

// copyModule is "module NAME [DIR]": it copies a module of testdata/modules to DIR.
func copyModule(modules string) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Check(os.CopyFS(ts.MkAbs(append(args, ".")[1]), os.DirFS(filepath.Join(modules, args[0]))))
	}
}

// exits is "exits STATUS PROGRAM ARG...": exec, for an exact exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	wantStatus(ts, args[0], ts.Exec(args[1], args[2:]...))
}

func wantStatus(ts *testscript.TestScript, want string, err error) {
	status := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != want {
		ts.Fatalf("exit status %d, want %s", status, want)
	}
}

var findingLine = regexp.MustCompile(`(?m)^(?:\./)?(\S.*?\.go:\d+)(:\d+): ([a-z-]+): (.*?)(?: \(pairlint\))?$`)

// findings is "findings [>FILE] [file:line:check]...": the last command, of any
// driver, must have printed exactly these findings. FILE gets them whole and sorted.
func findings(ts *testscript.TestScript, _ bool, want []string) {
	var got, whole []string
	for _, m := range findingLine.FindAllStringSubmatch(ts.ReadFile("stdout")+ts.ReadFile("stderr"), -1) {
		got = append(got, m[1]+":"+m[3])
		whole = append(whole, m[1]+m[2]+": "+m[3]+": "+m[4]+"\n")
	}
	if len(want) > 0 && strings.HasPrefix(want[0], ">") {
		slices.Sort(whole)
		ts.Check(os.WriteFile(ts.MkAbs(want[0][1:]), []byte(strings.Join(whole, "")), 0o666))
		want = want[1:]
	}
	want = strings.FieldsFunc(strings.Join(want, "|"), func(r rune) bool { return r == '|' })
	slices.Sort(got)
	slices.Sort(want)
	if !slices.Equal(got, want) {
		ts.Fatalf("findings:\n got %q\nwant %q", got, want)
	}
}

// keep is "keep NAME": it puts the last command's output in a variable.
func keep(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strings.TrimSpace(ts.ReadFile("stdout")))
}

// replace is "replace FILE REGEXP TEXT", where \n in TEXT is a newline.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	text, old := ts.ReadFile(args[0]), regexp.MustCompile("(?m)"+args[1])
	if !old.MatchString(text) {
		ts.Fatalf("%s does not match %s", args[0], old)
	}
	text = old.ReplaceAllString(text, strings.ReplaceAll(args[2], `\n`, "\n"))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o666))
}

// encode is "encode bom|crlf|utf16 FROM TO".
func encode(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[1])
	data := []byte("\ufeff" + text)
	switch args[0] {
	case "crlf":
		data = []byte(strings.ReplaceAll(text, "\n", "\r\n"))
	case "utf16":
		var err error
		data, err = binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune(string(data))))
		ts.Check(err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), data, 0o666))
}

// validSARIF is "sarif": the last command's output must fit the SARIF schema.
func validSARIF(ts *testscript.TestScript, _ bool, _ []string) {
	log, err := sarif.FromString(ts.ReadFile("stdout"))
	ts.Check(err)
	ts.Check(log.Validate())
}

// onTerminal is "terminal STATUS ARG...": it runs pairlint on a pseudo-terminal,
// and gives all that it shows as stdout.
func onTerminal(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command(ts.Getenv("PAIRLINT"), args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	for _, name := range []string{"PATH", "HOME", "GOCACHE", "GOROOT", "GOFLAGS", "TERM", "NO_COLOR"} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	screen, err := pty.Start(cmd)
	ts.Check(err)
	defer screen.Close()
	shown, _ := io.ReadAll(screen) // ends in an error when the other side closes
	// A slow machine draws progress, and erases it.
	text := regexp.MustCompile("(\r\x1b\\[K[^\r\n]*)*\r\x1b\\[K").ReplaceAllString(strings.ReplaceAll(string(shown), "\r\n", "\n"), "")
	_, err = io.WriteString(ts.Stdout(), text)
	ts.Check(err)
	wantStatus(ts, args[0], cmd.Wait())
}
