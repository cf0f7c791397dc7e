package handle_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/pairlint/pairlint/handle"
)

// An object counts as a C object does, and notices any use after its end.
type object struct {
	t     *testing.T
	count atomic.Int64
	ends  atomic.Int64
	body  int // not atomic, so that -race sees a use that is unordered with the end
}

func (o *object) retain() error {
	runtime.Gosched()
	if o.count.Add(1) <= 1 {
		o.t.Error("retained after its end")
	}
	return nil
}

func (o *object) release() error {
	switch n := o.count.Add(-1); {
	case n == 0:
		o.body = 0
		o.ends.Add(1)
	case n < 0:
		o.t.Error("released after its end")
	}
	return nil
}

func (o *object) use() error {
	runtime.Gosched()
	if o.body == 0 {
		o.t.Error("used after its end")
	}
	return nil
}

// A board is where goroutines share Refs, so that one's Close meets another's use of the same Ref.
type board struct {
	refs  [6]atomic.Pointer[handle.Ref[*object]]
	weaks [3]atomic.Pointer[handle.Weak[*object]]
}

// step does one random thing.
func (b *board) step(random *rand.Rand) error {
	r := b.refs[random.IntN(len(b.refs))].Load()
	slot, weak := &b.refs[random.IntN(len(b.refs))], &b.weaks[random.IntN(len(b.weaks))]
	switch random.IntN(7) {
	case 0, 1:
		clone, err := r.Clone()
		if err != nil {
			return err
		}
		return slot.Swap(clone).Close()
	case 2:
		return r.Close()
	case 3:
		w, err := r.Downgrade()
		if err == nil {
			weak.Store(&w)
		}
		return err
	case 4:
		w := weak.Load()
		if w == nil {
			return nil
		}
		upgraded, err := w.Upgrade()
		if err != nil {
			return err
		}
		return slot.Swap(upgraded).Close()
	}
	return r.Use((*object).use)
}

func TestRandomOrdersReleaseExactlyOnce(t *testing.T) {
	t.Run("untracked", func(t *testing.T) { randomOrders(t, 400) })
	// The ledger's lock orders the goroutines, and would hide races if it were always on.
	t.Run("tracked", func(t *testing.T) { handle.NoLeaks(t); randomOrders(t, 40) })
}

func randomOrders(t *testing.T, rounds uint64) {
	for round := range rounds {
		var b board
		objects := make([]*object, len(b.refs))
		for i := range objects {
			o := &object{t: t, body: 1}
			o.count.Store(1)
			objects[i] = o
			if i%3 == 0 {
				b.refs[i].Store(handle.Adopt(o, (*object).retain, (*object).release))
			} else {
				b.refs[i].Store(handle.New(o, (*object).release))
			}
		}
		var group sync.WaitGroup
		for worker := range uint64(16) {
			group.Go(func() {
				random := rand.New(rand.NewPCG(round, worker))
				for range 20 {
					err := b.step(random)
					if err != nil && !errors.Is(err, handle.ErrClosed) && !errors.Is(err, handle.ErrGone) && !errors.Is(err, handle.ErrForeignCount) {
						t.Error(err)
					}
					runtime.Gosched()
				}
			})
		}
		group.Wait()
		for i := range b.refs {
			mustClose(t, b.refs[i].Load())
		}
		for i, o := range objects {
			if o.ends.Load() != 1 || o.count.Load() != 0 {
				t.Fatalf("round %d: object %d ended %d times, with count %d", round, i, o.ends.Load(), o.count.Load())
			}
		}
	}
}
