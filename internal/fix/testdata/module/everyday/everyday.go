// Package everyday has leaks that come close to a doubt, and have a safe fix.
package everyday

import (
	"context"
	"database/sql"
	"net/http"
	"sync"
	"time"

	"example.com/m/res"
)

type Cache struct {
	mu      sync.Mutex
	entries map[string]int
}

func (c *Cache) LeaksOnAHit(key string) (int, bool) {
	c.mu.Lock()
	if v, ok := c.entries[key]; ok {
		return v, true
	}
	c.mu.Unlock()
	return 0, false
}

func (c *Cache) NeverUnlocks(key string) int {
	c.mu.Lock()
	return c.entries[key]
}

type Counter struct {
	mu sync.Mutex
	n  int
}

func (c *Counter) lock()   { c.mu.Lock() }
func (c *Counter) unlock() { c.mu.Unlock() }

func (c *Counter) ThroughHelpers(n int) {
	c.lock()
	if n == 0 {
		return
	}
	c.n += n
	c.unlock()
}

func PingFails(source string) (*sql.DB, error) {
	db, err := sql.Open("postgres", source)
	if err != nil {
		return nil, err
	}
	if err := db.Ping(); err != nil {
		return nil, err
	}
	return db, nil
}

func Shutdown(ctx context.Context, server *http.Server) error {
	ctx, _ = context.WithTimeout(ctx, time.Second)
	return server.Shutdown(ctx)
}

func ResetFirst() error {
	b := res.GetBuffer()
	b.Reset()
	if err := b.Fill(); err != nil {
		return err
	}
	res.PutBuffer(b)
	return nil
}

func NotUsedYet() error {
	s := res.GetSession()
	if err := res.Step(); err != nil {
		return err
	}
	s.Ask()
	res.PutSession(s)
	return nil
}

func SendsAResult(results chan<- error) error {
	s := res.NewServer()
	if err := res.Step(); err != nil {
		return err
	}
	result := res.Step()
	results <- result
	s.Close()
	return nil
}

func reads(h *res.Handle) func(func() bool) {
	return func(yield func() bool) {
		for yield() {
		}
		h.Read()
	}
}

func IteratorGoesOn() error {
	h := res.Get()
	for range reads(h) {
		if err := res.Step(); err != nil {
			return err
		}
	}
	h.Close()
	return res.Step()
}

func EarlyReturn(empty bool) {
	h := res.Get()
	if empty {
		return
	}
	h.Close()
}
