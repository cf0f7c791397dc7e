package cudatest

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
)

// Sweep tests how f cleans up. It runs f once, when it must succeed, and then three
// times for each driver call that f makes: with that call failing, with it panicking,
// and with a sticky error from it on. Each run has a new Simulator, which f borrows;
// f must close all that it opens, and wait for its goroutines, before it returns.
//
// Sweep returns nil, or joins each distinct [LeakError] and [ErrMisuse] with the first
// run that showed it. What f returns after an injected failure does not matter. It may
// panic on one too, but not with a [runtime.Error], such as from using a nil result.
//
// A release that is made to fail or panic still releases: see [Config.NoPanicInClose].
// Only f's own goroutine is made to panic; a call on another fails instead. If f's calls
// differ from run to run, as they do when it is concurrent, some may be missed.
func Sweep(config Config, f func(*Simulator) error) error {
	if f == nil {
		return errors.New("cudatest: the function to sweep is nil")
	}
	first, err := try(config, plan{}, f)
	switch {
	case err != nil:
		return err
	case first.failure != nil || len(first.problems) > 0:
		return fmt.Errorf("cudatest: with no call failing: %w", errors.Join(first.failure, errors.Join(first.problems...)))
	case first.calls == 0:
		return errors.New("cudatest: the function made no call to the Simulator that it was given")
	}
	var found []error
	seen := map[string]bool{}
	for _, m := range []mode{failing, panicking, losing} {
		for n := 1; n <= first.calls; n++ {
			run, err := try(config, plan{call: n, mode: m}, f)
			if err != nil {
				return err
			}
			for _, problem := range run.problems {
				if text := problem.Error(); !seen[text] {
					seen[text] = true
					found = append(found, fmt.Errorf("when call %d of %d (%s) %s: %w", n, first.calls, run.hit, m, problem))
				}
			}
		}
	}
	return errors.Join(found...)
}

// An outcome is what one run did.
type outcome struct {
	calls    int
	hit      string // the name of the call that was struck
	failure  error  // what f returned, or panicked with
	problems []error
}

func try(config Config, p plan, f func(*Simulator) error) (out outcome, err error) {
	s, err := Start(config)
	if err != nil {
		return out, err
	}
	defer func() { _ = s.Close() }() // It has an error only if f ends the goroutine.
	s.planned = p

	out.run(s, f)
	out.problems = append(out.problems, s.end()...)
	s.mu.Lock()
	defer s.mu.Unlock()
	out.calls, out.hit = s.calls, "not reached"
	if s.hit != nil {
		out.hit = s.hit.Name
	}
	return out, nil
}

// runFunction is the name of outcome.run in a stack.
var runFunction = cudaPackage + "/cudatest.(*outcome).run"

func (out *outcome) run(s *Simulator, f func(*Simulator) error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case runtime.Error:
			out.problems = append(out.problems, fmt.Errorf("%w: the function crashed: %w, at%s", ErrMisuse, r, frames(callStack())))
		default:
			out.failure = fmt.Errorf("the function panicked: %v\n%s", r, debug.Stack())
		}
	}()
	out.failure = f(s)
}
