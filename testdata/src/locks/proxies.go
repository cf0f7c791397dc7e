package locks

import "sync"

type daemon struct {
	mu      sync.Mutex
	started func()
}

func unlockOnce(l sync.Locker) func() {
	var once sync.Once
	return func() { once.Do(l.Unlock) }
}

// Right: the deferred function unlocks.
func (d *daemon) Serve(early bool) {
	unlock := unlockOnce(&d.mu)
	d.mu.Lock() // undecided
	defer unlock()
	if early {
		return
	}
	unlock()
}

// Right: the mutex is a signal, which the daemon gives once it has started.
func startDaemon() *daemon {
	var ready sync.Mutex
	ready.Lock()
	d := &daemon{started: ready.Unlock}
	go d.started()
	ready.Lock()
	return d
}

// Right.
func UseDaemon() { startDaemon().Serve(false) }

// Right: fail unlocks.
func (d *daemon) Retry(later func(func())) {
	fail := func() { d.mu.Unlock() }
	later(func() {
		d.mu.Lock() // undecided
		fail()
	})
	d.mu.Lock()
	fail()
}
