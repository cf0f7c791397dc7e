package recheck

import (
	"os"
	"sync"
)

// A Pump is stopped by another goroutine.
type Pump struct {
	mu             sync.Mutex
	workers        sync.WaitGroup
	ready          chan struct{}
	stopped, local bool
	shared         bool
}

// Stop and Configure assign its flags.
func (p *Pump) Stop()                        { p.stopped = true }
func (p *Pump) Configure(local, shared bool) { p.local, p.shared = local, shared }

// Wrong: it can have stopped while the lock was awaited.
func (p *Pump) AfterLock() {
	if p.stopped {
		return
	}
	p.mu.Lock() // want leak
	if p.stopped {
		return
	}
	p.mu.Unlock()
}

// Wrong: the same after a receive.
func (p *Pump) AfterReceive(name string) error {
	if p.stopped {
		return errClosed
	}
	f, err := os.Open(name) // want leak
	if err != nil {
		return err
	}
	<-p.ready
	if p.stopped {
		return errClosed
	}
	return f.Close()
}

// Wrong: and after a wait.
func (p *Pump) AfterWait(name string) error {
	if p.stopped {
		return errClosed
	}
	f, err := os.Open(name) // want leak
	if err != nil {
		return err
	}
	p.workers.Wait()
	if p.stopped {
		return errClosed
	}
	return f.Close()
}

// Right: the two tests go together, and neither is idle.
func (p *Pump) Optional() {
	if p.shared {
		p.mu.Lock() // released
	}
	<-p.ready
	p.workers.Wait()
	if p.shared {
		p.mu.Unlock()
	}
}

// Right.
func (p *Pump) OptionalFile(name string) (err error) {
	var f *os.File
	if p.local {
		if f, err = os.Open(name); err != nil { // released
			return err
		}
	}
	p.workers.Wait()
	if p.local {
		return f.Close()
	}
	return nil
}
