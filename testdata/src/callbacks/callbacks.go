// Package callbacks holds acquires and releases in literals that something else runs.
package callbacks

import (
	"net"
	"os"
	"sync"

	"fixtures/pool"
)

func retry(try func() error) error {
	for i := 0; ; i++ {
		if err := try(); err == nil || i > 5 {
			return err
		}
	}
}

func withLock(l sync.Locker, f func()) {
	l.Lock()
	defer l.Unlock()
	f()
}

func Ping(addr string) error {
	var c net.Conn
	err := retry(func() (err error) { // want leak
		c, err = net.Dial("tcp", addr)
		return err
	})
	if err != nil {
		return err
	}
	if _, err := c.Write([]byte("ping")); err != nil {
		return err
	}
	return c.Close()
}

// Right.
func Touch(l sync.Locker, path string) error {
	var f *os.File
	var err error
	withLock(l, func() { f, err = os.Create(path) })
	if err != nil {
		return err
	}
	return f.Close()
}

func TouchIf(l sync.Locker, path string) {
	var f *os.File
	ok := false
	withLock(l, func() { // undecided
		var err error
		f, err = os.Create(path)
		ok = err == nil
	})
	if ok {
		f.Close()
	}
}

func third(f func())  { f() }
func second(f func()) { third(func() { f() }) }
func first(f func())  { second(f) }
func pass(f func())   { first(f) }

// A function that is passed down can panic, however far down it is called.
func PassedFarDown(f func()) {
	b := pool.NewBuffer(8) // want panic-leak
	pass(f)
	b.Free()
}

// Right.
func HarmlessPassedFarDown() {
	b := pool.NewBuffer(8)
	pass(func() {})
	b.Free()
}

func WorkerSkipsDone(jobs []func() error) {
	var wg sync.WaitGroup
	slots := make(chan struct{}, 4)
	for _, job := range jobs {
		wg.Add(1)           // want leak
		slots <- struct{}{} // want leak
		go func() {
			if job() != nil {
				return
			}
			<-slots
			wg.Done()
		}()
	}
	wg.Wait()
}

// Right: the worker serves whoever adds.
func WorkerInALoop(jobs chan int) {
	var wg sync.WaitGroup
	wg.Add(1)
	go func() {
		for range jobs {
			wg.Done()
		}
	}()
	wg.Wait()
}

// Right: the worker gives back its own count, and the deferred call the first.
func WorkersAndTheirStarter(wg *sync.WaitGroup, jobs []func()) {
	wg.Add(1)
	defer wg.Done()
	for _, job := range jobs {
		wg.Add(1)
		go func() {
			job()
			wg.Done()
		}()
	}
}
