package cudatest

import (
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pairlint/pairlint/cuda/internal/api"
	"github.com/pairlint/pairlint/native"
)

// A rawDriver calls the simulator with none of package cuda's care.
type rawDriver struct {
	t        *testing.T
	sim      *Simulator
	lib      *api.Library
	contexts [2]uintptr
}

func newRawDriver(t *testing.T, config Config) *rawDriver {
	config.Devices = 2
	sim, err := Start(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = sim.Close() })
	lib, err := api.Open(api.Driver, sim.Path())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = lib.Close() })
	d := &rawDriver{t: t, sim: sim, lib: lib}
	for device := range d.contexts {
		d.contexts[device] = d.create(api.PrimaryCtxRetain, uintptr(device))
	}
	return d
}

func (d *rawDriver) invoke(sym *api.Symbol, args ...native.Arg) int64 {
	status, err := d.lib.Call(sym, args...)
	if err != nil {
		d.t.Error(err)
	}
	return status.Int()
}

func rawArgs(words []uintptr) (args []native.Arg) {
	for _, word := range words {
		args = append(args, native.Raw(word))
	}
	return args
}

func (d *rawDriver) call(sym *api.Symbol, words ...uintptr) int64 {
	return d.invoke(sym, rawArgs(words)...)
}

func (d *rawDriver) create(sym *api.Symbol, words ...uintptr) (raw uintptr) {
	d.invoke(sym, append([]native.Arg{native.Out(&raw)}, rawArgs(words)...)...)
	return raw
}

func (d *rawDriver) stream() uintptr { return d.create(api.StreamCreate, api.StreamNonBlocking) }

// launch queues a kernel of a new module on one pointer, and returns the module.
func (d *rawDriver) launch(stream, pointer uintptr) (module uintptr) {
	var function uintptr
	d.invoke(api.ModuleLoadDataEx, native.Out(&module), native.String(imageHeader), native.Int(0), native.Raw(0), native.Raw(0))
	d.invoke(api.ModuleGetFunction, native.Out(&function), native.Raw(module), native.String("second"))
	d.invoke(api.LaunchKernel, append(rawArgs([]uintptr{function, 1, 1, 1, 1, 1, 1, 0, stream}), native.Slice([]*uintptr{&pointer}), native.Raw(0))...)
	return module
}

func (d *rawDriver) misuses() string {
	var text string
	for _, problem := range d.sim.end() {
		if errors.Is(problem, ErrMisuse) {
			text += problem.Error() + "\n"
		}
	}
	return text
}

// mistakes has what the simulator must say, for what is done in the context of device 0.
var mistakes = map[string]func(d *rawDriver){
	"is not a live cuda.memory": func(d *rawDriver) {
		memory := d.create(api.MemAlloc, 8)
		d.call(api.MemFree, memory)
		d.call(api.MemFree, memory)
	},
	"is not a live cuda.host": func(d *rawDriver) { d.call(api.MemFreeHost, d.create(api.MemAlloc, 8)) },
	"a cuda.stream of device 0 is used under the context of device 1": func(d *rawDriver) {
		stream := d.stream()
		d.call(api.CtxPushCurrent, d.contexts[1])
		d.call(api.StreamDestroy, stream)
	},
	"no context is current": func(d *rawDriver) {
		d.create(api.CtxPopCurrent)
		d.stream()
	},
	"a thread was left with the context of device 0 current": func(*rawDriver) {},
	"ends before its cuda.event": func(d *rawDriver) {
		d.create(api.EventCreate, 0)
		d.call(api.PrimaryCtxRelease, 0)
	},
	"are not in one live allocation": func(d *rawDriver) { d.call(api.MemsetD32Async, d.create(api.MemAlloc, 8), 0, 3, 0) },
	"cuMemcpyAsync uses memory that was freed while it was pending": func(d *rawDriver) {
		host := d.create(api.MemHostAlloc, 8, api.HostAllocDeviceMap)
		d.call(api.MemcpyAsync, d.create(api.MemAlloc, 8), host, 8, 0)
		d.call(api.MemFreeHost, host)
		d.call(api.StreamSynchronize, 0)
	},
	"before its stream has allocated it": func(d *rawDriver) {
		d.launch(0, d.create(api.MemAllocAsync, 8, d.stream()))
		d.call(api.StreamSynchronize, 0)
	},
	"was unloaded while it was pending": func(d *rawDriver) {
		d.call(api.ModuleUnload, d.launch(0, d.create(api.MemAlloc, 8)))
		d.call(api.StreamSynchronize, 0)
	},
	"which is not to live memory": func(d *rawDriver) {
		d.launch(0, 42)
		d.call(api.StreamSynchronize, 0)
	},
	"not aligned for int32": func(d *rawDriver) {
		d.launch(0, d.create(api.MemAlloc, 16)+1)
		d.call(api.StreamSynchronize, 0)
	},
	"kernel second panicked: runtime error: index out of range": func(d *rawDriver) {
		d.launch(0, d.create(api.MemAlloc, 4))
		d.call(api.StreamSynchronize, 0)
	},
	"the event was last recorded in a capture": func(d *rawDriver) {
		stream, event := d.stream(), d.create(api.EventCreate, 0)
		d.call(api.StreamBeginCapture, stream, api.CaptureRelaxed)
		d.call(api.EventRecord, event, stream)
		d.call(api.EventQuery, event)
	},
}

func TestMistakes(t *testing.T) {
	kernels := map[string]Kernel{"second": Func(func(_ *Launch, data []int32) { data[1] = 0 })}
	for want, mistake := range mistakes {
		for _, foreign := range []bool{false, true} {
			t.Run(want, func(t *testing.T) {
				d := newRawDriver(t, Config{Kernels: kernels, Foreign: foreign})
				runtime.LockOSThread()
				defer runtime.UnlockOSThread()
				d.call(api.CtxPushCurrent, d.contexts[0])
				mistake(d)
				if got := d.misuses(); !strings.Contains(got, want) {
					t.Errorf("got %q", got)
				}
			})
		}
	}
}

// TestYieldExposesAnUnlockedThread plants the mistake that forced yields are for.
func TestYieldExposesAnUnlockedThread(t *testing.T) {
	d := newRawDriver(t, Config{Yield: true})
	var caught atomic.Bool
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for range 1000 {
				ctx := d.contexts[worker%2]
				d.call(api.CtxPushCurrent, ctx)
				if d.call(api.StreamDestroy, d.stream()) != 0 {
					caught.Store(true)
				}
				if d.create(api.CtxPopCurrent); caught.Load() {
					return
				}
			}
		})
	}
	group.Wait()
	if got := d.misuses(); !strings.Contains(got, "is used under the context") && !strings.Contains(got, "no context is current") {
		t.Errorf("got %q", got)
	}
}

func TestWorkRunsAsLateAsItMay(t *testing.T) {
	d := newRawDriver(t, Config{})
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	d.call(api.CtxPushCurrent, d.contexts[0])
	host := d.create(api.MemHostAlloc, 1, api.HostAllocDeviceMap)
	writer, other, event := d.stream(), d.stream(), d.create(api.EventCreate, 0)
	d.call(api.MemsetD8Async, host, 7, 1, writer)
	d.call(api.EventRecord, event, writer)
	d.call(api.MemsetD8Async, host, 8, 1, writer)
	d.call(api.StreamSynchronize, other)
	unordered := *api.At[byte](host)
	d.call(api.StreamWaitEvent, other, event, 0)
	d.call(api.StreamSynchronize, other)
	if ordered := *api.At[byte](host); unordered != garbage || ordered != 7 {
		t.Errorf("the byte was %#x with no wait, and %#x after the event", unordered, ordered)
	}
}

func TestEverySymbolIsSimulated(t *testing.T) {
	for _, sym := range allSymbols {
		if allHandlers[sym] == nil && sym != api.RuntimeErrorName {
			t.Errorf("%s has no handler", sym.Name)
		}
	}
}
