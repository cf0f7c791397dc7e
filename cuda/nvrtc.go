package cuda

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/cuda/internal/confine"
	"github.com/pairlint/pairlint/native"
)

// This file keeps NVRTC from ending the process. Package confine says why it would.

// confined reports whether l is a real NVRTC, on a platform where it can be confined.
func (l library) confined() bool { return confine.Supported && l.Addr(api.CompileProgram) != 0 }

func (l library) keepSignals() error {
	if !l.confined() {
		return nil
	}
	if err := confine.KeepSignals(l.Addr(api.CompileProgram)); err != nil {
		return fmt.Errorf("%w %s: keeping it from the signal handlers: %w", ErrNoLibrary, api.Compiler.Title, err)
	}
	return nil
}

// compile calls nvrtcCompileProgram.
func (p *program) compile(options []string) error {
	var pinner runtime.Pinner
	defer pinner.Unpin()
	if !p.confined() {
		list := cStrings(&pinner, options)
		return p.call(api.CompileProgram, native.Raw(p.raw), native.Int(len(list)), native.Slice(list))
	}
	// NVRTC would lift the process's stack limit, which helps only the main thread, and leave
	// it lifted after an error, for every child process to inherit.
	list := cStrings(&pinner, append([]string{"--modify-stack-limit=false"}, options...))
	pinner.Pin(&list[0])
	status, err := confine.Call(p.Addr(api.CompileProgram), [3]uintptr{p.raw, uintptr(len(list)), api.Address(list)})
	return p.judge(api.CompileProgram, status, err)
}

var (
	// toAssembler are the options whose value NVRTC passes to ptxas.
	toAssembler = []string{"-Xptxas", "--ptxas-options"}
	// exitingOptions are those for which ptxas prints a text and calls exit.
	exitingOptions = []string{"--help", "-h", "--version", "-V"}
)

// checkOptions refuses an option that would end the process.
func checkOptions(options []string) error {
	separates := func(r rune) bool { return r == '=' || unicode.IsSpace(r) }
	for i, option := range options {
		words := strings.FieldsFunc(option, separates)
		if len(words) == 0 || !slices.Contains(toAssembler, words[0]) {
			continue
		}
		if len(words) == 1 && i+1 < len(options) {
			words = strings.FieldsFunc(options[i+1], separates)
		}
		for _, word := range words {
			if slices.Contains(exitingOptions, word) {
				return fmt.Errorf("%w: ptxas would end the process for the option %s", ErrArgument, word)
			}
		}
	}
	return nil
}
