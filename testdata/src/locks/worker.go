package locks

import "sync"

type worker struct {
	mu         sync.Mutex
	wake, stop chan bool
	jobs       []int
}

// A loop that starts with a select runs no given number of times.
func (w *worker) run() {
	for {
		select {
		case <-w.wake:
		case <-w.stop:
		}
		w.mu.Lock() // want leak
		if len(w.jobs) == 0 {
			w.mu.Unlock()
			return
		}
		w.jobs = w.jobs[1:]
	}
}
