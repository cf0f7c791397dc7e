//go:build amd64 || arm64

package cuda_test

import (
	"errors"
	"os"
	"os/signal"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"
	"unsafe"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/internal/realparts"
)

// A signalAction is the kernel's struct sigaction.
type signalAction [4]uint64

// keepsHandlers fails the test if f leaves the action of a signal changed.
func keepsHandlers(r *rig, f func()) {
	r.Helper()
	actions := func() (all [32]signalAction) {
		for number := 1; number < len(all); number++ {
			_, _, errno := syscall.RawSyscall6(syscall.SYS_RT_SIGACTION,
				uintptr(number), 0, uintptr(unsafe.Pointer(&all[number])), 8, 0, 0)
			if errno != 0 {
				r.Fatal(errno)
			}
		}
		return all
	}
	before := actions()
	f()
	for number, after := range actions() {
		if after != before[number] {
			r.Errorf("the action for %q was %x, and is %x", syscall.Signal(number), before[number], after)
		}
	}
}

// underSignals runs f while the process sends itself one signal after another, and fails
// the test if any does not reach signal.Notify.
func underSignals(r *rig, f func()) {
	kinds := []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGXFSZ}
	received, done := make(chan os.Signal, 1), make(chan bool)
	signal.Notify(received, kinds...)
	defer signal.Stop(received)
	var sender sync.WaitGroup
	defer sender.Wait()
	defer close(done)
	sender.Go(func() {
		for i := 0; ; i++ {
			kind := kinds[i%len(kinds)]
			if err := syscall.Kill(os.Getpid(), kind.(syscall.Signal)); err != nil {
				r.Error(err)
			}
			select {
			case <-received:
			case <-time.After(30 * time.Second):
				r.Errorf("%q was lost", kind)
			}
			select {
			case <-done:
				return
			case <-time.After(100 * time.Microsecond):
			}
		}
	})
	keepsHandlers(r, f)
}

// compileAtOnce loads NVRTC and compiles on several goroutines.
func compileAtOnce(r *rig) {
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			c, err := cuda.LoadCompiler(realparts.NVRTC.Path())
			if err == nil {
				err = errors.Join(refused(c.Compile(cuda.Source{Text: kernelSource, Arch: "sm_90"})), c.Close())
			}
			if err != nil {
				r.Error(err)
			}
		})
	}
	group.Wait()
}

// Each of these has a process of its own, since only NVRTC's first compile sets handlers.

func TestSignalsDuringFirstCompile(t *testing.T) {
	needCompiler(t)
	inChild(t, func(r *rig) { underSignals(r, func() { compileAtOnce(r) }) })
}

func TestIgnoredSignalStaysIgnored(t *testing.T) {
	needCompiler(t)
	inChild(t, func(r *rig) {
		c := realCompiler(r)
		signal.Ignore(syscall.SIGTERM)
		keepsHandlers(r, func() { r.compile(c, cuda.Source{}) })
		underSignals(r, func() { r.compile(c, cuda.Source{}) })
	})
}

func TestFailedCompileKeepsTheStackLimit(t *testing.T) {
	needCompiler(t)
	inChild(t, func(r *rig) {
		var before, after syscall.Rlimit
		r.ok(syscall.Getrlimit(syscall.RLIMIT_STACK, &before))
		r.fails("the compile", refused(realCompiler(r).Compile(cuda.Source{Text: "#error"})), cuda.ErrCompilation)
		r.ok(syscall.Getrlimit(syscall.RLIMIT_STACK, &after))
		if after != before {
			r.Errorf("the limit was %v, and is %v", before, after)
		}
	})
}

// The main thread's stack can grow, so a child keeps its tests off that thread.
func init() {
	if isChild() {
		runtime.LockOSThread()
	}
}

func TestDeepSource(t *testing.T) {
	needCompiler(t)
	inChild(t, func(r *rig) {
		const depth = 20000
		text := "__device__ int deep = " + strings.Repeat("(", depth) + "1" + strings.Repeat(")", depth) + ";"
		r.compile(realCompiler(r), cuda.Source{Text: text})
	})
}

// TestSignalsDuringGPUWork covers the driver's start, its threads, its compiler of PTX, and its waits.
func TestSignalsDuringGPUWork(t *testing.T) {
	needGPU(t)
	t.Setenv("CUDA_CACHE_DISABLE", "1")
	inChild(t, func(r *rig) {
		underSignals(r, func() {
			r := newRig(r.T, realparts.GPU.Path(), "")
			testBadImages(r)
			testGraphs(r)
			testIndexArrays(r)
			testManaged(r)
		})
	})
}
