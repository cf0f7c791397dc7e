package handle_test

import (
	"io"
	"testing"

	"github.com/pairlint/pairlint/handle"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestSecondCloseTakesNoOtherCount(t *testing.T) {
	c := new(counter)
	first := handle.New(c, (*counter).Close)
	second := must(first.Clone())
	mustClose(t, first)
	mustClose(t, first)
	if got, err := second.Get(); got != c || err != nil || c.closes != 0 {
		t.Errorf("Get = %p, %v after %d releases", got, err, c.closes)
	}
	mustClose(t, second)
	mustClose(t, second)
	if c.closes != 1 {
		t.Errorf("%d releases", c.closes)
	}
}

func TestUseAfterClose(t *testing.T) {
	closed := handle.New(1, nil)
	other := must(closed.Clone())
	defer mustClose(t, other)
	mustClose(t, closed)
	for name, r := range map[string]*handle.Ref[int]{"closed": closed, "nil": nil, "zero": {}} {
		wantError(t, name+" Get", failure(r.Get()), handle.ErrClosed)
		wantError(t, name+" Clone", failure(r.Clone()), handle.ErrClosed)
		wantError(t, name+" Downgrade", failure(r.Downgrade()), handle.ErrClosed)
		wantError(t, name+" Borrow", failure(r.Borrow()), handle.ErrClosed)
		wantError(t, name+" Within", failure(handle.Within(r, "x")), handle.ErrClosed)
		wantError(t, name+" Use", r.Use(func(int) error { return nil }), handle.ErrClosed)
		mustClose(t, r)
	}
}

func TestFailedReleaseIsNotRepeated(t *testing.T) {
	calls := 0
	r := handle.New(1, func(int) error { calls++; return io.EOF })
	wantError(t, "first Close", r.Close(), io.EOF)
	if err := r.Close(); err != nil || calls != 1 {
		t.Errorf("second Close: %v, after %d releases", err, calls)
	}
}

func TestUsePutsOffTheRelease(t *testing.T) {
	for how, exit := range exits {
		c := new(counter)
		r := handle.New(c, (*counter).Close)
		during := -1
		outcome(func() {
			_ = r.Use(func(*counter) error {
				mustClose(t, r)
				during = c.closes
				exit()
				return nil
			})
		})
		mustClose(t, r)
		if during != 0 || c.closes != 1 {
			t.Errorf("%s: %d releases during Use, %d after", how, during, c.closes)
		}
	}
}

func TestAdoptCountsOutsideGo(t *testing.T) {
	handle.NoLeaks(t)
	count, refusal := 1, error(nil)
	retain := func(int) error {
		if refusal == nil {
			count++
		}
		return refusal
	}
	first := handle.Adopt(7, retain, func(int) error { count--; return nil })
	borrowed := must(first.Borrow())
	second := must(first.Clone())
	refusal = io.EOF
	wantError(t, "Clone", failure(first.Clone()), io.EOF)
	wantError(t, "Downgrade", failure(first.Downgrade()), handle.ErrForeignCount)
	if count != 2 {
		t.Errorf("count is %d with two Refs", count)
	}
	mustClose(t, first)
	if v, err := borrowed.Get(); v != 7 || err != nil || count != 1 {
		t.Errorf("with one Ref: Get = %d, %v; count is %d", v, err, count)
	}
	mustClose(t, second)
	wantError(t, "Get", failure(borrowed.Get()), handle.ErrGone)
	if count != 0 {
		t.Errorf("count is %d with no Ref", count)
	}
}

func TestCloneLosesNoCountWhenAPutOffReleaseFails(t *testing.T) {
	count := 1
	var r *handle.Ref[int]
	r = handle.Adopt(0, func(int) error { count++; return r.Close() }, func(int) error { count--; return io.EOF })
	wantError(t, "Clone", failure(r.Clone()), io.EOF)
	if count != 0 {
		t.Errorf("count is %d", count)
	}
}

func TestWeakBreaksACycle(t *testing.T) {
	type node struct {
		parent handle.Weak[*node]
		child  *handle.Ref[*node]
	}
	handle.NoLeaks(t)
	releases := 0
	release := func(n *node) error { releases++; return n.child.Close() }
	child := new(node)
	parent := handle.New(&node{child: handle.New(child, release)}, release)
	child.parent = must(parent.Downgrade())
	upgraded := must(child.parent.Upgrade())
	mustClose(t, parent)
	if releases != 0 {
		t.Error("released under an upgraded Ref")
	}
	mustClose(t, upgraded)
	if releases != 2 {
		t.Errorf("%d releases, want 2", releases)
	}
	wantError(t, "Upgrade", failure(child.parent.Upgrade()), handle.ErrGone)
	wantError(t, "zero Upgrade", failure(handle.Weak[int]{}.Upgrade()), handle.ErrGone)
}

func TestCheckedVerifiesOnlyUnderTracking(t *testing.T) {
	driver := handle.New("driver", nil)
	device := must(handle.Within(driver, 3))
	mustClose(t, driver)
	if v, err := device.Get(); v != 3 || err != nil {
		t.Errorf("with the ledger off: %d, %v", v, err)
	}
	wantError(t, "zero Get", failure(handle.Checked[int]{}.Get()), handle.ErrGone)
	defer handle.Track(nil)()
	wantError(t, "Get", failure(device.Get()), handle.ErrGone)
}

func TestStoredCloneAllocatesOnce(t *testing.T) {
	r := handle.New(1, nil)
	defer mustClose(t, r)
	allocs := testing.AllocsPerRun(100, func() {
		stored = must(r.Clone())
		mustClose(t, stored)
	})
	if allocs != 1 {
		t.Errorf("%v allocations", allocs)
	}
}
