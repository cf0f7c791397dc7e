// Package locks holds code that takes mutexes and semaphores.
package locks

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"fixtures/locks/gate"
)

var errClosed = errors.New("closed")

// Store is a guarded map with separately guarded counters.
type Store struct {
	mu     sync.RWMutex
	items  map[string]int
	closed bool
	stats  struct {
		mu   sync.Mutex
		hits int
	}
}

// Wrong: the miss returns with the read lock held.
func (s *Store) Get(k string) (int, bool) {
	s.mu.RLock() // want leak
	v, ok := s.items[k]
	if !ok {
		return 0, false
	}
	s.mu.RUnlock()
	return v, true
}

// Right: the read lock is dropped on both paths before the write lock is taken.
func (s *Store) Ensure(k string) int {
	s.mu.RLock()
	if v, ok := s.items[k]; ok {
		s.mu.RUnlock()
		return v
	}
	s.mu.RUnlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.items[k] = 0
	return 0
}

// Wrong: a write lock is undone with RUnlock.
func (s *Store) Put(k string, v int) {
	s.mu.Lock()
	s.items[k] = v
	s.mu.RUnlock() // want wrong-release
}

// Wrong: the closed path unlocks the outer mutex but not the inner one.
func (s *Store) Hit() {
	s.mu.Lock()
	s.stats.mu.Lock() // want leak
	if s.closed {
		s.mu.Unlock()
		return
	}
	s.stats.hits++
	s.stats.mu.Unlock()
	s.mu.Unlock()
}

// Right: a pointer to the mutex names the same lock as the field path.
func (s *Store) Hits() int {
	mu := &s.stats.mu
	mu.Lock()
	n := s.stats.hits
	s.stats.mu.Unlock()
	return n
}

// Right: the lock is held only when TryLock reports true.
func (s *Store) Sweep() bool {
	if !s.mu.TryLock() {
		return false
	}
	defer s.mu.Unlock()
	clear(s.items)
	return true
}

// Wrong: when TryLock succeeds on a closed store, nothing unlocks.
func (s *Store) Trim() {
	if s.mu.TryLock() && !s.closed { // want leak
		clear(s.items)
		s.mu.Unlock()
	}
}

// Right: called with the lock held; drops it for the wait and takes it again.
func (s *Store) pauseLocked() {
	s.mu.Unlock()
	time.Sleep(time.Millisecond)
	s.mu.Lock()
}

// Right: pauseLocked leaves the lock as it found it.
func (s *Store) WaitEmpty() {
	s.mu.Lock()
	for len(s.items) > 0 {
		s.pauseLocked()
	}
	s.mu.Unlock()
}

// Right: returns with the lock held on purpose, unless it returns an error.
func (s *Store) lockOpen() error {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		return errClosed
	}
	return nil
}

// Right: unlocks exactly when lockOpen succeeded.
func (s *Store) Delete(k string) error {
	if err := s.lockOpen(); err != nil {
		return err
	}
	defer s.mu.Unlock()
	delete(s.items, k)
	return nil
}

// Wrong: the missing-key path forgets the lock that lockOpen took.
func (s *Store) Bump(k string) error {
	if err := s.lockOpen(); err != nil { // want leak
		return err
	}
	if _, ok := s.items[k]; !ok {
		return os.ErrNotExist
	}
	s.items[k]++
	s.mu.Unlock()
	return nil
}

// Wrong: the already-closed branch unlocks and then reaches the second unlock.
func (s *Store) Shut() (err error) {
	s.mu.Lock()
	if s.closed {
		s.mu.Unlock()
		err = errClosed
	}
	s.mu.Unlock() // want double-release
	return err
}

// Queue embeds its mutex, which is also the condition's locker.
type Queue struct {
	sync.Mutex
	ready *sync.Cond
	jobs  []int
}

// Right: Wait gives the lock back before it returns.
func (q *Queue) Pop() int {
	q.Lock()
	for len(q.jobs) == 0 {
		q.ready.Wait()
	}
	j := q.jobs[0]
	q.jobs = q.jobs[1:]
	q.Mutex.Unlock()
	return j
}

// Wrong: continue goes round the loop with the embedded mutex locked.
func (q *Queue) PushAll(jobs []int) {
	for _, j := range jobs {
		q.Lock() // want leak
		if j < 0 {
			continue
		}
		q.jobs = append(q.jobs, j)
		q.Unlock()
	}
}

var (
	idMu   sync.Mutex
	nextID int
)

// Wrong: the exhausted path keeps the global mutex.
func NextID() (int, error) {
	idMu.Lock() // want leak
	if nextID > 1<<30 {
		return 0, errClosed
	}
	nextID++
	id := nextID
	idMu.Unlock()
	return id, nil
}

// Right: the same nil test guards Lock and Unlock.
func Incr(l sync.Locker, n *int) {
	if l != nil {
		l.Lock()
	}
	*n++
	if l != nil {
		l.Unlock()
	}
}

// Right: the goroutine gives back the slot taken for it.
func RemoveAll(ctx context.Context, g *gate.Gate, paths []string) error {
	for _, p := range paths {
		if err := g.Enter(ctx); err != nil {
			return err
		}
		go func() {
			defer g.Leave()
			os.Remove(p)
		}()
	}
	return nil
}

// Wrong: a failed rename keeps the slot.
func Move(g *gate.Gate, from, to string) error {
	if !g.TryEnter() { // want leak
		return errClosed
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	g.Leave()
	return nil
}
