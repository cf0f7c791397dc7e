package cudatest

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"github.com/pairlint/pairlint/cuda"
	"github.com/pairlint/pairlint/cuda/internal/api"
)

// faults is what a Simulator has been told to get wrong.
type faults struct {
	calls   int // so far
	planned plan
	hit     *api.Symbol // the call that the plan has struck, if it has
	queued  map[*api.Symbol][]cuda.Result
}

// A plan strikes one call of a sweep's run.
type plan struct {
	call int // from 1
	mode mode
}

type mode int

const (
	failing mode = iota
	panicking
	losing
)

func (m mode) String() string {
	return [...]string{"fails", "panics", "meets a sticky error"}[m]
}

// injectedPanic is the value that a sweep panics with.
type injectedPanic struct{ sym *api.Symbol }

func (p injectedPanic) Error() string { return "cudatest: the sweep's panic in " + p.sym.Name }

// Fail makes the next call of a C function, such as "cuMemAlloc", return result. Calls
// add up. A release that is made to fail still releases, and a sticky error lasts.
func (s *Simulator) Fail(function string, result cuda.Result) error {
	sym, err := symbolNamed(function)
	if err != nil {
		return err
	}
	if result == 0 {
		return errors.New("cudatest: 0 is success, and not a failure")
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.queued == nil {
		s.queued = map[*api.Symbol][]cuda.Result{}
	}
	s.queued[sym] = append(s.queued[sym], result)
	return nil
}

// inject decides the fate of a call that a thread is about to make.
func (s *Simulator) inject(sym *api.Symbol, threadID uintptr) (panics bool) {
	if sym == api.RuntimeErrorName {
		return false // It has no status.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	var result cuda.Result
	if s.calls++; s.calls == s.planned.call {
		s.hit = sym
		panics = s.planned.mode == panicking && s.mayPanic()
		switch {
		case s.planned.mode == losing:
			s.sticky = cuda.ErrLaunchFailed
		case sym.Set == api.Compiler:
			result = compilerOutOfMemory
		default:
			result = cuda.ErrOutOfMemory
		}
	} else if queued := s.queued[sym]; len(queued) > 0 {
		result, s.queued[sym] = queued[0], queued[1:]
	}
	if result.Sticky() {
		s.sticky = result
	}
	if panics && !sym.Is(api.Releases) {
		result = 0 // The call will not be made.
	}
	s.thread(threadID).injected = result
	return panics
}

// mayPanic reports whether a sweep can make the call that is under way panic. It recovers
// only on its own goroutine, which is told by its stack: to tell it by its thread would
// take a lock, under which the swept function could not use an iter.Pull from outside.
func (s *Simulator) mayPanic() bool {
	functions := callingFunctions()
	if s.config.NoPanicInClose && slices.ContainsFunc(functions, isOwnersClose) {
		return false
	}
	return slices.Contains(functions, runFunction)
}

func isOwnersClose(function string) bool {
	return strings.HasPrefix(function, cudaPackage+".") && strings.HasSuffix(function, ").Close")
}

// callingFunctions names all that is on the goroutine's stack, however deep that is.
func callingFunctions() (names []string) {
	stack := make([]uintptr, 64)
	for runtime.Callers(0, stack) == len(stack) {
		stack = make([]uintptr, 2*len(stack))
	}
	frames := runtime.CallersFrames(stack[:runtime.Callers(0, stack)])
	for more := true; more; {
		var f runtime.Frame
		f, more = frames.Next()
		names = append(names, f.Function)
	}
	return names
}
