// Package ticking holds loops over channels, of which a clock's is never closed.
package ticking

import (
	"sync"
	"time"
)

// Right: the loop ends only by its return.
func UntilStopped(stop chan struct{}, work func()) {
	var wg sync.WaitGroup
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	wg.Add(1)
	go func() {
		for range ticker.C {
			select {
			case <-stop:
				wg.Done()
				return
			default:
			}
		}
	}()
	work()
	wg.Wait()
}

// Wrong: another channel can be closed.
func UntilClosed(stop, jobs chan struct{}, work func()) {
	var wg sync.WaitGroup
	wg.Add(1) // want leak
	go func() {
		for range jobs {
			select {
			case <-stop:
				wg.Done()
				return
			default:
			}
		}
	}()
	work()
	wg.Wait()
}
