// Package vettool is pairlint's side of the go vet -vettool protocol.
//
// The go command asks the tool for its flags and its version, then runs it on
// one unit, a package, at a time, and caches what it writes. It is started
// either by the pairlint command, which reads a [Record] for each unit, or by the
// user ("bare"), who reads diagnostics.
package vettool

import (
	"encoding/json"
	"errors"
	"flag"
	"os"
	"path/filepath"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/pairlint/pairlint/internal/lint"
	"github.com/pairlint/pairlint/internal/settings"
)

// Invoked reports whether args, without the program's name, come from the go command.
func Invoked(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	return len(args) == 1 && (last == "-flags" || last == "-V=full") || filepath.Base(last) == "vet.cfg"
}

// toolFlags are the flags that the go command forwards. Their values are part
// of its cache key.
type toolFlags struct {
	settings.Options
	job, key string
}

func (t *toolFlags) declare(fs *flag.FlagSet) {
	fs.StringVar(&t.Panics, "panics", "", "the panic level: none, visible, dynamic or all")
	fs.StringVar(&t.Config, "config", "", "not supported under go vet: set "+settings.ConfigEnv)
	fs.StringVar(&t.Baseline, "baseline", "", "not supported under go vet: set "+settings.BaselineEnv)
	fs.StringVar(&t.job, jobFlag, "", "set by the pairlint command")
	fs.StringVar(&t.key, keyFlag, "", "set by the pairlint command")
}

// Main answers the go command. It returns only an error, or nil after a query;
// after a unit it ends the process.
func Main(args []string) error {
	var flags toolFlags
	fs := flag.NewFlagSet("pairlint", flag.ContinueOnError)
	flags.declare(fs)
	switch args[0] {
	case "-flags":
		return printFlags(fs)
	case "-V=full":
		return printVersion()
	}
	fix := fs.Bool("fix", false, "")
	fs.Bool("diff", false, "")
	fs.Bool("json", false, "")
	if err := fs.Parse(args); err != nil {
		return err
	}
	u, err := readUnit(fs.Arg(0))
	if err != nil {
		return err
	}
	var analyzer *analysis.Analyzer
	if flags.job != "" {
		analyzer, err = driven(u, flags)
	} else {
		analyzer, err = bare(u, flags.Options, *fix)
	}
	if err != nil {
		return err
	}
	path, err := u.write()
	if err != nil {
		return err
	}

	// unitchecker takes its output mode from the process's own command line.
	os.Args = os.Args[:1]
	for _, name := range []string{"json", "fix", "diff"} {
		if flags.job == "" && fs.Lookup(name).Value.String() == "true" {
			os.Args = append(os.Args, "-"+name)
		}
	}
	os.Args = append(os.Args, path)
	unitchecker.Main(analyzer)
	return errors.New("unitchecker returned")
}

func newAnalyzer(facts []analysis.Fact, run func(*analysis.Pass) error) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "pairlint", Doc: lint.Doc, FactTypes: facts,
		Run: func(pass *analysis.Pass) (any, error) { return nil, run(pass) },
	}
}

func printFlags(fs *flag.FlagSet) error {
	type description struct {
		Name  string
		Bool  bool
		Usage string
	}
	// The go command forwards -json only to a tool that declares it.
	flags := []description{{"json", true, "print diagnostics as JSON"}}
	fs.VisitAll(func(f *flag.Flag) { flags = append(flags, description{Name: f.Name, Usage: f.Usage}) })
	return json.NewEncoder(os.Stdout).Encode(flags)
}
