package cudatest

import (
	"fmt"
	"strings"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/internal/api"
)

// kindOf returns the kind of a family's objects. One function frees both kinds of memory.
func kindOf(family cuda.Family) cuda.Family {
	if family == cuda.FamilyGraphMemory {
		return cuda.FamilyMemory
	}
	return family
}

// releaseHandlers returns a handler for each family's releasers.
func releaseHandlers() handlers {
	h := handlers{}
	for name, family := range api.Families {
		release := func(c *call) { c.release(c.find(kindOf(cuda.Family(name)), c.handleOf(family))) }
		h[family.Driver], h[family.Runtime] = release, release
	}
	delete(h, nil)
	return h
}

// handleOf returns the handle among a releaser's arguments, or 0 if it takes none.
func (c *call) handleOf(family api.Family) uintptr {
	for i, operand := range family.Operands {
		switch operand {
		case api.Handle:
			return c.args[i]
		case "&" + api.Handle:
			return array[uintptr](c, i, 1)[0]
		}
	}
	return 0
}

// release ends a handle at once. Work that still needs it faults when it runs.
func (c *call) release(o *object) {
	c.remove(o)
	switch {
	case o.memory != nil:
		c.free(o.memory)
	case o.module != nil:
		c.unload(o.module)
	case o.stream != nil && o.stream.capture != nil:
		c.misuse(cuda.ErrIllegalState, "the stream is being captured")
	}
}

// ForeignMemorySize is the number of bytes behind a handle of device memory from [Simulator.NewHandle].
const ForeignMemorySize = 4096

// NewHandle acquires a handle in ctx, as code that calls CUDA by itself would, to test
// [cuda.Context.Adopt]. The caller owns it. It can only be released, unless it is device
// memory, which a kernel can use. ctx must come from s.
func (s *Simulator) NewHandle(ctx *cuda.Context, family cuda.Family) (raw uintptr, err error) {
	if _, ok := api.Families[string(family)]; !ok {
		return 0, fmt.Errorf("cudatest: there is no family %q", family)
	}
	device := ctx.Device().Ordinal()
	s.mu.Lock()
	defer s.mu.Unlock()
	if ctx == nil || device >= len(s.contexts) || len(s.contexts[device].retains) == 0 {
		return 0, fmt.Errorf("cudatest: the Context is not an open one of this Simulator: %w", cuda.ErrInvalidContext)
	}
	owner, kind := s.contexts[device], kindOf(family)
	switch kind {
	case cuda.FamilyPrimaryContext:
		owner.retain()
		return uintptr(device), nil
	case cuda.FamilyMemory:
		a := s.place(owner, newBytes(ForeignMemorySize))
		s.add(kind, a.device, owner).memory = a
		return a.device, nil
	case cuda.FamilyProfiler:
		return s.add(kind, 0, owner).id, nil
	case cuda.FamilyContext, cuda.FamilyCheckpointLock:
		owner = nil
	}
	return s.add(kind, newID(), owner).id, nil
}

// runtimeErrorName spells a code in the style of the runtime API, with the driver's words.
func (c *call) runtimeErrorName() uintptr {
	name := "cudaError"
	for word := range strings.SplitSeq(strings.TrimPrefix(cuda.Result(c.int(0)).Name(), "CUDA_ERROR_"), "_") {
		if word != "" {
			name += word[:1] + strings.ToLower(word[1:])
		}
	}
	if c.errorNames[name] == nil {
		c.errorNames[name] = append([]byte(name), 0)
	}
	return api.Address(c.errorNames[name])
}
