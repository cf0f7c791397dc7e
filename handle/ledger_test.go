package handle_test

import (
	"fmt"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pairlint/pairlint/handle"
)

// liveKinds lists the ledger, less the handle that one test loses for good.
func liveKinds() (kinds []string) {
	for _, r := range handle.Live() {
		if !r.Collected {
			kinds = append(kinds, r.Kind)
		}
	}
	return kinds
}

func TestLedgerListsLiveHandles(t *testing.T) {
	before := handle.New("untracked", nil)
	defer mustClose(t, before)
	profile := pprof.Lookup(handle.ProfileName)
	base := profile.Count()

	stop := handle.Track(nil)
	handle.Track(nil)() // Another user's stop leaves the ledger on.
	var s handle.Scope
	s.Add(handle.New(1, nil))
	s.AddRaw(new(counter), 0)
	ticket := handle.Enter("socket")
	stop()
	stop()
	late := handle.Enter("late")
	defer late.End()

	want := []string{"Ref[int]", "*handle.Ref[int] in a Scope", "raw handle in a Scope", "socket"}
	if got := liveKinds(); !slices.Equal(got, want) || profile.Count() != base+len(want) {
		t.Errorf("the ledger has %q and the profile %d more; want %q", got, profile.Count()-base, want)
	}
	for _, r := range handle.Live() {
		if top := strings.Split(r.String(), "\n")[1]; !r.Collected && !strings.HasSuffix(top, t.Name()) {
			t.Errorf("the stack does not start in the test: %v", r)
		}
	}
	var text strings.Builder
	if err := profile.WriteTo(&text, 1); err != nil {
		t.Error(err)
	}
	if got := text.String(); strings.Count(got, t.Name()) != len(want) || strings.Contains(got, "pairlint/handle.") {
		t.Errorf("the profile's stacks do not start in the test:\n%s", got)
	}

	mustClose(t, &s)
	ticket.End()
	ticket.End()
	if got := liveKinds(); len(got) != 0 || profile.Count() != base {
		t.Errorf("left in the ledger: %q; in the profile: %d", got, profile.Count()-base)
	}
}

//pairlint:ignore leak it is what the test is about
//go:noinline
func loseRef(c *counter) handle.Weak[*counter] {
	return must(handle.New(c, (*counter).Close).Downgrade())
}

func TestCollectedHandleIsReportedAndNotReleased(t *testing.T) {
	lost := make(chan handle.Record, 8)
	defer handle.Track(func(r handle.Record) { lost <- r })()
	mustClose(t, handle.New("closed in time", nil))
	c := new(counter)
	weak := loseRef(c)
	for len(lost) == 0 {
		runtime.GC()
	}
	if r := <-lost; !r.Collected || !strings.Contains(r.String(), "loseRef") || c.closes != 0 {
		t.Errorf("after %d releases: %v", c.closes, r)
	}
	runtime.KeepAlive(weak)
}

func TestLostMayEndItsGoroutine(t *testing.T) {
	lost := make(chan bool, 64)
	defer handle.Track(func(handle.Record) {
		lost <- true
		runtime.Goexit()
	})()
	// More times than the runtime has goroutines for cleanups.
	for range runtime.GOMAXPROCS(0) + 1 {
		loseRef(new(counter))
		for deadline := time.Now().Add(10 * time.Second); len(lost) == 0; runtime.GC() {
			if time.Now().After(deadline) {
				t.Fatal("cleanups have stopped")
			}
		}
		<-lost
	}
}

// A fakeTest collects what NoLeaks says.
type fakeTest struct {
	cleanups []func()
	errors   []string
}

func (f *fakeTest) Cleanup(c func()) { f.cleanups = append(f.cleanups, c) }
func (*fakeTest) Helper()            {}
func (*fakeTest) Name() string       { return "TestFake" }
func (f *fakeTest) Errorf(format string, args ...any) {
	f.errors = append(f.errors, fmt.Sprintf(format, args...))
}

func TestNoLeaksTellsParallelTestsApart(t *testing.T) {
	tests := make([]fakeTest, 4)
	held := make([][]*handle.Ticket, len(tests))
	var acquired, ended sync.WaitGroup
	acquired.Add(len(tests))
	for i := range tests {
		ended.Go(func() {
			handle.NoLeaks(&tests[i])
			handle.Enter("released").End()
			// Test i leaves i handles, which a grandchild goroutine acquires.
			go func() {
				go func() {
					for range i {
						held[i] = append(held[i], handle.Enter(fmt.Sprint("kind", i)))
					}
					acquired.Done()
				}()
			}()
			acquired.Wait()
			for _, cleanup := range slices.Backward(tests[i].cleanups) {
				cleanup()
			}
		})
	}
	ended.Wait()
	for i, test := range tests {
		all := strings.Join(test.errors, "\n")
		if len(test.errors) != i || strings.Count(all, fmt.Sprint("never released: kind", i)) != i {
			t.Errorf("test %d was told:\n%s", i, all)
		}
		for _, ticket := range held[i] {
			ticket.End()
		}
	}
}
