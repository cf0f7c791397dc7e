// Package intent holds functions that return with a lock or a slot, on purpose or not.
package intent

import (
	"errors"
	"sync"
)

var errFull = errors.New("full")

// Guard has a pair of wrappers.
type Guard struct{ mu sync.Mutex }

// Right: Leave is there to release it.
func (g *Guard) Enter() { g.mu.Lock() }

// Right: releases what Enter took.
func (g *Guard) Leave() { g.mu.Unlock() }

// Right: the caller gets the release.
func (g *Guard) Hold() func() {
	g.mu.Lock()
	return g.mu.Unlock
}

// Wrong: the returned release is skipped.
func (g *Guard) Try(full bool) error {
	release := g.Hold() // want leak
	if full {
		return errFull
	}
	release()
	return nil
}

// Counter has a field of the same name, and no wrappers.
type Counter struct {
	mu   sync.Mutex
	n    int
	held bool
}

// Wrong: what releases Guard's mutex is no evidence for this one.
func (c *Counter) Add() {
	c.mu.Lock() // want leak
	c.n++
}

// Wrong: the second turn locks again.
func (c *Counter) Serve(ticks <-chan struct{}) {
	for {
		<-ticks
		c.mu.Lock() // want leak
		c.n++
	}
}

// Right: one loop locks every shard, and another unlocks them.
func Sum(shards []*Counter) (n int) {
	for _, s := range shards {
		s.mu.Lock()
	}
	for _, s := range shards {
		n += s.n
		s.mu.Unlock()
	}
	return n
}

// Right: as many releases as acquires.
func Readers(mu *sync.RWMutex, n int) {
	for i := 0; i < n; i++ {
		mu.RLock()
	}
	for i := 0; i < n; i++ {
		mu.RUnlock()
	}
}

// Wrong: the early return leaves a count that no goroutine will end.
func Fan(wg *sync.WaitGroup, jobs []int) error {
	for _, job := range jobs {
		wg.Add(1) // want leak
		if job < 0 {
			return errFull
		}
		go func() { defer wg.Done() }()
	}
	return nil
}

// Right: whoever receives the job ends the count.
func Offer(wg *sync.WaitGroup, jobs chan<- int) {
	wg.Add(1)
	select {
	case jobs <- 1:
	default:
		wg.Done()
	}
}

var slots = make(chan struct{}, 4)

// Wrong: the failure keeps its slot of the semaphore.
func Limited(full bool) error {
	slots <- struct{}{} // want leak
	if full {
		return errFull
	}
	<-slots
	return nil
}

// Right: a signal is not a slot.
func Signal() {
	select {
	case slots <- struct{}{}:
	default:
	}
}

// DB is read under a lock that each Tx holds.
type DB struct{ readers sync.RWMutex }

// Tx is a read of a DB.
type Tx struct{ db *DB }

// Right: Rollback releases the lock.
func (db *DB) Begin() *Tx {
	db.readers.RLock()
	return &Tx{db}
}

// Right: a second call only fails.
func (tx *Tx) Rollback() error {
	if tx.db == nil {
		return errFull
	}
	tx.db.readers.RUnlock()
	tx.db = nil
	return nil
}

// Right: the release counts even if it fails.
func (db *DB) View() error { return db.Begin().Rollback() }

// Wrong: the transaction is dropped.
func (db *DB) Peek(empty bool) error {
	tx := db.Begin() // want leak
	if empty {
		return nil
	}
	return tx.Rollback()
}
