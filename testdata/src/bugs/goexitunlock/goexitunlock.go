// Package goexitunlock: an assertion ends the goroutine while the lock is dropped and its unlock is deferred.
package goexitunlock

import (
	"net/url"
	"runtime"
	"sync"
)

type Check struct{ Failed error }

func (c *Check) stop() { runtime.Goexit() }

func (c *Check) Must(err error) {
	if err != nil {
		c.Failed = err
		c.stop()
	}
}

type Fixture struct {
	mu   sync.Mutex
	Raw  string
	base *url.URL
}

func (f *Fixture) Endpoint(c *Check) *url.URL {
	f.mu.Lock()
	defer f.mu.Unlock() // want double-release
	if f.base == nil {
		f.mu.Unlock()
		u, err := url.Parse(f.Raw)
		c.Must(err)
		f.mu.Lock()
		if f.base == nil {
			f.base = u
		}
	}
	return f.base
}

func (f *Fixture) Address(c *Check) *url.URL {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.base == nil {
		u, err := url.Parse(f.Raw)
		c.Must(err)
		f.base = u
	}
	return f.base
}
