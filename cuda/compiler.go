package cuda

import (
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// A Compiler owns a binding to NVRTC, which needs no driver or GPU. It is safe for concurrent use.
type Compiler struct {
	ref *handle.Ref[library]
}

// LoadCompiler loads the NVRTC library at path, or an installed one if path is
// empty, or fails with [ErrNoLibrary]. The caller owns the Compiler.
//
// On Linux it stops that library from replacing the process's signal handlers, also
// when other code calls it.
//
//pairlint:acquire
func LoadCompiler(path string) (*Compiler, error) {
	ref, err := loadLibrary(api.Compiler, path)
	if err != nil {
		return nil, err
	}
	if err := ref.Use(library.keepSignals); err != nil {
		return nil, join(err, ref.Close())
	}
	return &Compiler{ref}, nil
}

// Version returns the version of NVRTC.
func (c *Compiler) Version() (major, minor int, err error) {
	var first, second int32
	err = use(orZero(c).ref, "Compiler", func(lib library) error {
		return lib.call(api.CompilerVersion, native.Out(&first), native.Out(&second))
	})
	return int(first), int(second), err
}

// A Source is CUDA C++ to compile. [Compiler.Compile] only borrows it.
type Source struct {
	Name string // of the file, for the log
	Text string
	// Arch is a real architecture such as "sm_90", from [Device.Arch], which gives a
	// cubin. A virtual one such as "compute_90", or none, gives only PTX, which a
	// driver that is older than the compiler may refuse.
	Arch    string
	Options []string          // such as "--use_fast_math"
	Headers map[string]string // the text of each file that can be included, by name
	Names   []string          // expressions such as "scale<float>", for [Program.LoweredName]
}

func (src *Source) options() []string {
	if src.Arch == "" {
		return src.Options
	}
	return append([]string{"--gpu-architecture=" + src.Arch}, src.Options...)
}

// Compile compiles src, and returns a Program, which the caller owns. If NVRTC
// refuses it, the error is a [CompileError] with the log.
//
//pairlint:acquire
func (c *Compiler) Compile(src Source) (_ *Program, err error) {
	names := slices.Collect(maps.Keys(src.Headers))
	headers := make([]string, len(names))
	for i, name := range names {
		headers[i] = src.Headers[name]
	}
	options := src.options()
	for _, text := range slices.Concat([]string{src.Name, src.Text}, options, names, headers, src.Names) {
		if err := checkText("the Source", text); err != nil {
			return nil, err
		}
	}
	if err := checkOptions(options); err != nil {
		return nil, err
	}

	var s handle.Scope
	defer s.CloseInto(&err)
	lib, err := keep(&s, orZero(c).ref, "Compiler")
	if err != nil {
		return nil, err
	}
	p := new(program)
	if p.library, err = lib.Get(); err != nil {
		return nil, err
	}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	err = p.call(api.CreateProgram, native.Out(&p.raw), native.String(src.Text), native.String(src.Name),
		native.Int(len(names)), native.Slice(cStrings(&pinner, headers)), native.Slice(cStrings(&pinner, names)))
	if err != nil {
		return nil, err
	}
	s.Defer(func() error { return p.call(api.DestroyProgram, native.Out(&p.raw)) })
	for _, name := range src.Names {
		if err := p.call(api.AddNameExpression, native.Raw(p.raw), native.String(name)); err != nil {
			return nil, err
		}
	}
	failure := p.compile(options)
	text, err := p.output(api.GetProgramLogSize, api.GetProgramLog)
	log := strings.TrimSpace(cString(text))
	if failure != nil {
		return nil, &CompileError{join(failure, err), log}
	}
	if err != nil {
		return nil, err
	}
	p.owned = s.Move()
	return &Program{handle.New(p, (*program).release), log}, nil
}

// cStrings returns an array of C strings, which last until pinner is unpinned.
func cStrings(pinner *runtime.Pinner, texts []string) []*byte {
	pointers := make([]*byte, len(texts))
	for i, text := range texts {
		pointers[i] = &append([]byte(text), 0)[0]
		pinner.Pin(pointers[i])
	}
	return pointers
}

// Close gives the binding up; it lasts while any of its programs does.
//
//pairlint:release repeat
func (c *Compiler) Close() error { return orZero(c).ref.Close() }
