// Package lasting has handles that may be meant to outlive their function. No fix here is safe.
package lasting

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"sync"
	"syscall"

	"example.com/m/res"
)

var errBusy = errors.New("busy")

func HoldsThePort() bool {
	_, err := net.Listen("tcp", "127.0.0.1:4000")
	return err == nil
}

func HoldsTheFlock(path string) error {
	fd, err := syscall.Open(path, syscall.O_RDWR, 0)
	if err != nil {
		return err
	}
	if err := syscall.Flock(fd, syscall.LOCK_EX); err == nil {
		return nil
	}
	syscall.Close(fd)
	return errBusy
}

func IsAlreadyRunning(path string) bool {
	fd, err := syscall.Open(path, syscall.O_RDWR, 0)
	if err != nil {
		return false
	}
	if syscall.Flock(fd, syscall.LOCK_EX) == nil {
		return false
	}
	syscall.Close(fd)
	return true
}

func ThreadStaysChanged(restore func() error) error {
	runtime.LockOSThread()
	if err := restore(); err != nil {
		return err
	}
	runtime.UnlockOSThread()
	return nil
}

func ChildMayNeverEnd(cmd *exec.Cmd, ready func() error) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	if err := ready(); err != nil {
		return err
	}
	return cmd.Wait()
}

func SignalStaysCaught(parent context.Context) error {
	ctx, _ := signal.NotifyContext(parent, os.Interrupt)
	return ctx.Err()
}

func ReleasedOnRequest(temporary bool) {
	h := res.Get()
	h.Read()
	if temporary {
		h.Close()
	}
}

type Queue struct {
	mu   sync.Mutex
	full func()
	n    int
}

func (q *Queue) Init() {
	q.full = func() { q.drainAndUnlock() }
}

func (q *Queue) drainAndUnlock() {
	q.n = 0
	q.mu.Unlock()
}

func (q *Queue) UnlockedByCallback() error {
	q.mu.Lock()
	if q.n > 9 {
		q.full()
		return errBusy
	}
	q.n++
	q.mu.Unlock()
	return nil
}

type Public struct {
	Mu sync.Mutex
	n  int
}

func (p *Public) HeldOnRequest(keep bool) int {
	p.Mu.Lock()
	n := p.n
	if keep {
		return n
	}
	p.Mu.Unlock()
	return n
}

func (p *Public) HeldAfterBreak(items []int) {
	for _, item := range items {
		p.Mu.Lock()
		if item == p.n {
			break
		}
		p.Mu.Unlock()
	}
	p.n++
}

func HoldsThePipeOpen(fifo string) error {
	_, err := os.OpenFile(fifo, os.O_RDWR, 0)
	return err
}

func ClosedOnlyOnFailure(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err := f.WriteString("running"); err != nil {
		f.Close()
		return err
	}
	return nil
}

type Store struct {
	mu     sync.Mutex
	shared bool
}

func (s *Store) lockIfShared() {
	if s.shared {
		s.mu.Lock()
	}
}

func (s *Store) LockedOnlySometimes(full bool) error {
	s.lockIfShared()
	if full {
		return errBusy
	}
	if s.shared {
		s.mu.Unlock()
	}
	return nil
}

func DetachedOnRequest(detach bool) error {
	l, err := net.Listen("tcp", "127.0.0.1:4000")
	if err != nil {
		return err
	}
	if detach {
		return nil
	}
	l.Close()
	return nil
}

func AddressOfWhatLasts(ready func() error) string {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return ""
	}
	if ready() == nil {
		return l.Addr().String()
	}
	l.Close()
	return ""
}

type Aliased struct {
	mu     sync.Mutex
	locker sync.Locker
}

func (a *Aliased) Init()  { a.locker = &a.mu }
func (a *Aliased) abort() { a.locker.Unlock() }

func (a *Aliased) UnlockedUnderAnotherName(bad bool) error {
	a.mu.Lock()
	if bad {
		a.abort()
		return errBusy
	}
	a.mu.Unlock()
	return nil
}

type Statement struct {
	mu     sync.Mutex
	closed bool
}

func (s *Statement) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closed = true
	return nil
}

func (s *Statement) ExitLocksAgain(last bool) error {
	s.mu.Lock()
	if last {
		return s.Close()
	}
	s.mu.Unlock()
	return nil
}

func OwnPairIsStarted(quick bool) {
	s := res.NewServer()
	s.Start()
	if quick {
		return
	}
	s.Close()
}

func OwnPairIsKeptOnRequest(keepOpen bool) {
	h := res.Get()
	if keepOpen {
		return
	}
	h.Close()
}
