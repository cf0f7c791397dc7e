// Package containers holds handles in queues, stacks and other generic holders.
package containers

import (
	"cmp"
	"os"
	"sync"
	"syscall"

	"fixtures/pool"
)

type stack[T any] struct{ items []T }

func (s *stack[T]) push(v T) { s.items = append(s.items, v) }

func (s *stack[T]) pop() (v T, ok bool) {
	if len(s.items) == 0 {
		return v, false
	}
	v, s.items = s.items[len(s.items)-1], s.items[:len(s.items)-1]
	return v, true
}

// Right: a stack that holds the buffer is not empty.
func Drained(n int) {
	var s stack[*pool.Buffer]
	for range n {
		s.push(pool.NewBuffer(8))
	}
	for b, ok := s.pop(); ok; b, ok = s.pop() {
		b.Free()
	}
}

func NotDrained(n int) {
	var s stack[*pool.Buffer]
	for range n {
		s.push(pool.NewBuffer(8)) // want leak
	}
	for b, ok := s.pop(); ok; b, ok = s.pop() {
		b.Fill(nil)
	}
}

// Right: the head of the queue is another buffer each time.
func Queued(p []byte) {
	queue := []*pool.Buffer{pool.NewBuffer(8)}
	for len(queue) > 0 {
		b := queue[0]
		queue = queue[1:]
		if n := b.Fill(p); n < len(p) {
			p, queue = p[n:], append(queue, pool.NewBuffer(8))
		}
		b.Free()
	}
}

// Right: no error in the list is set.
func FirstError(path string) error {
	f, err := os.Open(path)
	if err := cmp.Or(err, nil); err != nil {
		return err
	}
	return f.Close()
}

type guard struct{ mu *sync.Mutex }

// Right: the result unlocks.
func lock(mu *sync.Mutex) guard {
	mu.Lock()
	return guard{mu}
}

func (g guard) Unlock() { g.mu.Unlock() }

var registry sync.Mutex

// Right.
func Guarded() { defer lock(&registry).Unlock() }

func GuardSkipped(early bool) {
	g := lock(&registry) // want leak
	if early {
		return
	}
	g.Unlock()
}

func ReadAfterUnmap(fd int) (byte, error) {
	data, err := syscall.Mmap(fd, 0, 1, syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		return 0, err
	}
	err = syscall.Munmap(data)
	return data[0], err // want use-after-release
}
