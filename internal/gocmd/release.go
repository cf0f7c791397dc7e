package gocmd

import (
	"errors"
	"fmt"
	"go/version"
	"runtime"
	"runtime/debug"
	"strings"
)

// ErrNewerGo is in the error of [CheckRelease].
var ErrNewerGo = errors.New("cannot read code for a newer Go")

// CheckRelease fails if the go command, whose GOVERSION is given, is of a later release than the one that built this
// program. The type checker that is linked in would reject that release's standard library, package by package.
func CheckRelease(goVersion string) error {
	// A version can end in a list of experiments.
	used, _, _ := strings.Cut(goVersion, " ")
	built, _, _ := strings.Cut(runtime.Version(), " ")
	if !version.IsValid(built) || version.Compare(version.Lang(used), version.Lang(built)) <= 0 {
		return nil
	}
	return fmt.Errorf("this pairlint was built with %s, and %w, %s\nbuild it again: GOTOOLCHAIN=%[3]s %s",
		built, ErrNewerGo, used, buildCommand())
}

// buildCommand returns the command that builds this program.
func buildCommand() string {
	const command = "github.com/pairlint/pairlint/cmd/pairlint"
	info, ok := debug.ReadBuildInfo()
	switch {
	case ok && strings.Contains(info.Path, "golangci-lint"):
		return "golangci-lint custom"
	case ok && info.Main.Sum != "": // only a downloaded module has a checksum
		return "go install " + command + "@" + info.Main.Version
	}
	return "go install ./cmd/pairlint, in its checkout"
}
