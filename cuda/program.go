package cuda

import (
	"bytes"
	"fmt"
	"sync"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/handle"
	"github.com/pairlint/pairlint/native"
)

// A Program owns the result of a compilation, and keeps its compiler alive. What its
// methods return are copies, which outlast it. It is safe for concurrent use.
type Program struct {
	ref *handle.Ref[*program]
	log string
}

type program struct {
	library
	raw   uintptr
	owned *handle.Scope
	mu    sync.Mutex // nvrtc.h does not say that threads can share a program
}

func (p *program) release() error { return p.owned.Close() }

// output fetches one of the program's products, which may be empty.
func (p *program) output(getSize, get *api.Symbol) ([]byte, error) {
	var size uintptr
	if err := p.call(getSize, native.Raw(p.raw), native.Out(&size)); err != nil || size == 0 {
		return nil, err
	}
	data := make([]byte, size)
	if err := p.call(get, native.Raw(p.raw), native.Slice(data)); err != nil {
		return nil, err
	}
	return data, nil
}

func (p *Program) use(f func(*program) error) error {
	return use(orZero(p).ref, "Program", func(p *program) error {
		p.mu.Lock()
		defer p.mu.Unlock()
		return f(p)
	})
}

// Log returns the compiler's warnings.
func (p *Program) Log() string { return orZero(p).log }

// Image returns what [Context.LoadModule] takes: the cubin if the [Source] named a
// real architecture, and otherwise the PTX.
func (p *Program) Image() (image []byte, err error) {
	err = p.use(func(p *program) (err error) {
		image, err = p.output(api.GetCUBINSize, api.GetCUBIN)
		return err
	})
	if err != nil || image != nil {
		return image, err
	}
	return p.PTX()
}

// PTX returns the program as PTX text.
func (p *Program) PTX() (text []byte, err error) {
	err = p.use(func(p *program) (err error) {
		text, err = p.output(api.GetPTXSize, api.GetPTX)
		return err
	})
	return bytes.TrimRight(text, "\x00"), err
}

// LoweredName returns the mangled name of one of the Names of the [Source], for
// [Module.Kernel] or [Global].
func (p *Program) LoweredName(expression string) (name string, err error) {
	if err := checkText("the name expression", expression); err != nil {
		return "", err
	}
	err = p.use(func(p *program) error {
		var addr uintptr
		if err := p.call(api.GetLoweredName, native.Raw(p.raw), native.String(expression), native.Out(&addr)); err != nil {
			return fmt.Errorf("%w, for %q", err, expression)
		}
		name = native.GoString(addr)
		return nil
	})
	return name, err
}

// Close releases the program. Modules that were loaded from it are not affected.
//
//pairlint:release repeat uses=Image,PTX,LoweredName
func (p *Program) Close() error { return orZero(p).ref.Close() }
