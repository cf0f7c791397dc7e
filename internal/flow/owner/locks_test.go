package owner_test

import (
	"slices"
	"testing"

	"github.com/pairlint/pairlint/internal/flow/flowtest"
	"github.com/pairlint/pairlint/internal/flow/model"
	"github.com/pairlint/pairlint/internal/flow/summary"
)

const stores = `
type store struct{ tx, private, plain Mutex }

func (s *store) Begin()  { s.tx.Lock() }
func (s *store) End()    { s.tx.Unlock() }
func (s *store) Get()    { s.tx.Lock(); defer func() { s.tx.Unlock() }() }
func (s *store) Yield()  { s.tx.Unlock(); s.tx.Lock() }

func (s *store) flush()          { s.private.Lock(); s.flushAndUnlock() }
func (s *store) flushAndUnlock() { s.private.Unlock() }

func (s *store) enter() { s.plain.Lock() }
func (s *store) leak()  { s.plain.Lock() }
func (s *store) work() {
	s.enter()
	defer func() { s.plain.Unlock() }()
}
func (s *store) again() { s.leak(); s.plain.Lock(); s.plain.Unlock() }

type guard struct{ mu *Mutex }
type locked struct{ mu Mutex }

func (g guard) Close()   { g.mu.Unlock() }
func (l *locked) Close() { l.mu.Unlock() }

func guarded(mu *Mutex) guard { mu.Lock(); return guard{mu} }
func newLocked() *locked      { return new(locked) }
`

func lockIn(p *flowtest.Package, field string) model.LockID {
	return p.Model.LockAt(summary.Place{Path: pathTo(p, "store", field)})
}

func TestReleasers(t *testing.T) {
	p := flowtest.New(t, stores)
	var got []string
	for _, fn := range p.Owners.Releasers(lockIn(p, "tx"), pairOf(p, "Lock")) {
		got = append(got, fn.Name())
	}
	if want := []string{"End"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestHasReleaser(t *testing.T) {
	p := flowtest.New(t, stores)
	for _, test := range []struct {
		lock, fn string
		want     bool
	}{
		{"tx", "Begin", true},
		{"tx", "End", false},       // only itself
		{"private", "leak", false}, // flushAndUnlock releases only for flush
	} {
		if got := p.Owners.HasReleaser(lockIn(p, test.lock), pairOf(p, "Lock"), p.Func(test.fn)); got != test.want {
			t.Errorf("%s for %s: got %t, want %t", test.lock, test.fn, got, test.want)
		}
	}
}

func TestCallerReleases(t *testing.T) {
	p := flowtest.New(t, stores)
	for name, want := range map[string]bool{"enter": true, "leak": false, "Begin": false} {
		if got := p.Owners.CallerReleases(p.Func(name), lockIn(p, "plain"), pairOf(p, "Lock")); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}

func TestReturnsGuard(t *testing.T) {
	p := flowtest.New(t, stores)
	for name, want := range map[string]bool{"guarded": true, "newLocked": false, "Begin": false} {
		if got := p.Owners.ReturnsGuard(p.Func(name), pairOf(p, "Lock")); got != want {
			t.Errorf("%s: got %t, want %t", name, got, want)
		}
	}
}

func TestIsEverReleased(t *testing.T) {
	p := flowtest.New(t, stores)
	if !p.Owners.IsEverReleased(pairOf(p, "Lock")) || p.Owners.IsEverReleased(pairOf(p, "NewRef")) {
		t.Error("the package releases locks, and no references")
	}
}
