// Package large holds faults that depend on code long before the acquire, which
// a run that starts near the acquire does not see. The logging makes the distance.
package large

import (
	"log"
	"os"
	"sync"

	"fixtures/pool"
)

type store struct {
	mu  sync.Mutex
	buf *pool.Buffer
}

func (s *store) EarlierDeferUnlocks() {
	s.mu.Lock()
	defer s.mu.Unlock() // want double-release
	s.mu.Unlock()
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	s.mu.Lock()
	s.mu.Unlock()
}

func (s *store) EarlierDeferFindsTheField() {
	defer func() { s.buf.Free() }() // want double-release
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	s.buf = pool.NewBuffer(8)
	s.buf.Free()
}

func EarlierDeferFindsTheVariable() {
	var b *pool.Buffer
	defer func() { b.Free() }() // want double-release
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	b = pool.NewBuffer(8)
	b.Free()
}

func CallbackFromEarlier(hooks []func()) {
	hook := hooks[0]
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	b := pool.NewBuffer(8) // want panic-leak
	hook()
	b.Free()
}

// Right: the flag was set long before.
func FlagFromEarlier() {
	always := true
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	b := pool.NewBuffer(8)
	if always {
		b.Free()
	}
}

func ReleasedUnderManyDefers(files []*os.File) {
	defer files[0].Close()
	defer files[1].Close()
	defer files[2].Close()
	defer files[3].Close()
	defer files[4].Close()
	defer files[5].Close()
	defer files[6].Close()
	a, b := pool.NewBuffer(8), pool.NewBuffer(8)
	defer a.Free()
	defer b.Free() // want double-release
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	b.Free()
}

func (s *store) LockedAgain(early bool) {
	s.mu.Lock()
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	log.Print(1, 2, 3, 4, 5, 6, 7, 8)
	s.mu.Unlock()
	s.mu.Lock() // want leak
	if early {
		return
	}
	s.mu.Unlock()
}
