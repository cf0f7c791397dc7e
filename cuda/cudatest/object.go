package cudatest

import (
	"cmp"
	"maps"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/handle"
)

// An object is a live handle. Of the last fields, only that of its kind is set, and
// none if it came from [Simulator.NewHandle].
type object struct {
	objectKey
	serial uintptr
	ctx    *context // nil if it belongs to none
	stack  []uintptr

	stream  *stream
	event   *event
	memory  *allocation
	module  *module
	graph   *graph
	program *program
}

type objectKey struct {
	kind cuda.Family
	id   uintptr
}

var lastID atomic.Uintptr

// newID returns a handle that no simulator of the process has used, so that a stale
// or foreign one is never taken for a live one. Devices are below them all.
func newID() uintptr { return lastID.Add(1) + 1<<12 }

func (s *Simulator) add(kind cuda.Family, id uintptr, ctx *context) *object {
	o := &object{objectKey: objectKey{kind, id}, serial: newID(), ctx: ctx, stack: callStack()}
	s.objects[o.objectKey] = o
	return o
}

func (s *Simulator) remove(o *object) { delete(s.objects, o.objectKey) }

// create adds a handle to the current context, and writes it to the first argument.
func (c *call) create(kind cuda.Family) *object {
	id := newID()
	put(c, 0, id)
	return c.add(kind, id, c.thread.current())
}

// find returns a handle, which must be live and of the current context.
func (c *call) find(kind cuda.Family, id uintptr) *object {
	o := c.objects[objectKey{kind, id}]
	if o == nil {
		c.misuse(cuda.ErrInvalidHandle, "%#x is not a live %s", id, kind)
	}
	c.checkContext(string(kind), o.ctx)
	return o
}

func (c *call) checkContext(what string, ctx *context) {
	if current := c.thread.current(); ctx != nil && ctx != current {
		c.misuse(cuda.ErrInvalidContext, "a %s of device %d is used under the context of device %d", what, ctx.device, current.device)
	}
}

func (s *Simulator) live() []handle.Record {
	objects := slices.Collect(maps.Values(s.objects))
	for _, c := range s.contexts {
		objects = append(objects, c.retains...)
	}
	slices.SortFunc(objects, func(a, b *object) int { return cmp.Compare(a.serial, b.serial) })
	var records []handle.Record
	for _, o := range objects {
		records = append(records, handle.Record{Kind: string(o.kind), Stack: trim(o.stack)})
	}
	return records
}

func callStack() []uintptr {
	var stack [64]uintptr
	return slices.Clone(stack[:runtime.Callers(2, stack[:])])
}

var (
	cudaPackage = reflect.TypeFor[cuda.Context]().PkgPath()
	modulePath  = strings.TrimSuffix(cudaPackage, "cuda")
	plumbing    = []string{
		cudaPackage + ".", cudaPackage + "/cudatest.", cudaPackage + "/internal/", modulePath + "handle.", modulePath + "native.",
		"github.com/ebitengine/purego.", "reflect.", "runtime.",
	}
)

// trim makes a stack start at the function that the program itself called, and end
// with the one that a sweep did, so that all of the sweep's runs have the same.
func trim(stack []uintptr) []uintptr {
	in := func(pc uintptr, prefixes ...string) bool {
		frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) })
	}
	start := max(slices.IndexFunc(stack, func(pc uintptr) bool { return !in(pc, plumbing...) }), 1)
	end := slices.IndexFunc(stack, func(pc uintptr) bool { return in(pc, runFunction) })
	if end < start {
		end = len(stack)
	}
	return slices.Clone(stack[start-1 : end])
}

// frames formats a stack, with a newline before each line.
func frames(stack []uintptr) string {
	_, text, _ := strings.Cut(handle.Record{Stack: trim(stack)}.String(), "\n")
	return "\n" + text
}
