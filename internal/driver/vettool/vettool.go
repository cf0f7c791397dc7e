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
	"go/scanner"
	"go/types"
	"os"
	"path/filepath"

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
	job, key, insist string
}

func (t *toolFlags) declare(fs *flag.FlagSet) {
	fs.StringVar(&t.Panics, "panics", "", "the panic level: none, visible, dynamic or all")
	fs.StringVar(&t.Config, "config", "", "not supported under go vet: set "+settings.ConfigEnv)
	fs.StringVar(&t.Baseline, "baseline", "", "not supported under go vet: set "+settings.BaselineEnv)
	fs.StringVar(&t.job, jobFlag, "", "set by the pairlint command")
	fs.StringVar(&t.insist, insistFlag, "", "set by the pairlint command")
	fs.StringVar(&t.key, keyFlag, "", "set by the pairlint command")
}

// Main answers the go command. After a unit of a bare go vet it ends the
// process, unless it has an error to return.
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
	var mode outputMode
	mode.declare(fs)
	if err := fs.Parse(args); err != nil {
		return err
	}
	u, err := readUnit(fs.Arg(0))
	if err != nil {
		return err
	}
	if flags.job == "" {
		return runBare(u, flags.Options, mode)
	}
	return runDriven(u, flags)
}

// IsCodeError reports whether err, from [Main], is a syntax or type error in the
// unit. It starts with a position, and is to be printed as it is.
func IsCodeError(err error) bool {
	_, isSyntax := errors.AsType[scanner.ErrorList](err)
	_, isType := errors.AsType[types.Error](err)
	return isSyntax || isType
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
