// Package shapes has code that looks like a pair, or like a leak of one, and is none.
package shapes

import (
	"context"
	"errors"
	"sync"
)

// A Queue's Put and Get do opposite things.
type Queue struct{ jobs []*Job }

type Job struct{ ID int }

func (q *Queue) Put(j *Job) { q.jobs = append(q.jobs, j) }

func (q *Queue) Get() *Job {
	j := q.jobs[0]
	q.jobs = q.jobs[1:]
	return j
}

func Next(q *Queue, again bool) int {
	j := q.Get()
	if again {
		q.Put(j)
	}
	return j.ID
}

// A Bell's signal and the wait for it have the bodies of a semaphore's.
type Bell struct{ rung chan struct{} }

func NewBell() *Bell { return &Bell{make(chan struct{}, 1)} }

func (b *Bell) Ring()  { b.rung <- struct{}{} }
func (b *Bell) Await() { <-b.rung }

func Announce(b *Bell) { b.Ring() }

// A Poller ends with its context too.
type Poller struct{ quit chan struct{} }

func Poll(ctx context.Context) *Poller {
	p := &Poller{make(chan struct{})}
	go func() {
		for {
			select {
			case <-p.quit:
				return
			case <-ctx.Done():
				return
			}
		}
	}()
	return p
}

func (p *Poller) Stop() { close(p.quit) }

func UntilDone(ctx context.Context) { Poll(ctx) }

// A Table's count starts at zero.
type Table struct{ refs int }

func NewTable() *Table { return new(Table) }

func (t *Table) Ref()   { t.refs++ }
func (t *Table) Unref() { t.refs-- }

func Borrowed() {
	t := NewTable()
	t.Ref()
	t.Unref()
}

type Store struct{ open int }

type Tx struct{ store *Store }

func (s *Store) Begin() *Tx {
	s.open++
	return &Tx{s}
}

func (tx *Tx) Rollback() {
	tx.store.open--
	tx.store = nil
}

// The field says whether work has ended the transaction.
func (s *Store) View(work func(*Tx)) {
	tx := s.Begin()
	defer func() {
		if tx.store != nil {
			tx.Rollback()
		}
	}()
	work(tx)
}

func (s *Store) check() {
	if s.open < 0 {
		panic(errors.New("negative count"))
	}
}

func (s *Store) Checked() {
	tx := s.Begin() // assumes check-holds
	s.check()
	tx.Rollback()
}

// Wrong: the caller's function can panic.
func (s *Store) Each(visit func()) {
	tx := s.Begin() // want panic-leak
	visit()
	tx.Rollback()
}

type Frame struct{ N int }

var frames sync.Pool

func getFrame() *Frame {
	if f, ok := frames.Get().(*Frame); ok {
		return f
	}
	return new(Frame)
}

func putFrame(f *Frame) { frames.Put(f) }

func renew(f **Frame) {
	putFrame(*f)
	*f = getFrame()
}

func Renewed() int {
	f := getFrame()
	renew(&f)
	return f.N
}

// Wrong, and reported once.
func Stale() int {
	f := getFrame()
	putFrame(f)
	first := f.N // want use-after-release
	return first + f.N
}

// A Segment is born with one reference.
type Segment struct {
	refs    int
	OnClose func()
}

func NewSegment() *Segment { return &Segment{refs: 1} }

func (s *Segment) IncrRef() { s.refs++ }

func (s *Segment) DecrRef() {
	if s.refs--; s.refs == 0 {
		s.OnClose()
	}
}

func FirstReference(fail bool) error {
	s := NewSegment() // want leak
	if fail {
		return errors.New("failed")
	}
	s.DecrRef()
	return nil
}

// A Throttle is told how the work went as its slot is freed.
type Throttle struct {
	slots  chan struct{}
	faults chan error
}

func NewThrottle(n int) *Throttle {
	return &Throttle{slots: make(chan struct{}, n), faults: make(chan error, n)}
}

func (t *Throttle) Do() { t.slots <- struct{}{} }

func (t *Throttle) Done(err error) {
	t.faults <- err
	<-t.slots
}

func Throttled(t *Throttle, skip bool) {
	t.Do() // want leak
	if skip {
		return
	}
	t.Done(nil)
}

type Shelf struct {
	mu       sync.RWMutex
	segments []*Segment
}

// Wrong: that it yields a handle is no reason to keep the lock.
func (s *Shelf) Fresh() *Segment {
	s.mu.RLock() // want leak
	return NewSegment()
}

// A Round runs functions for whoever ends it.
type Round struct{ running sync.WaitGroup }

func (r *Round) Start(work func()) {
	r.running.Add(1)
	go func() {
		defer r.running.Done()
		work()
	}()
}

func (r *Round) Close() { r.running.Wait() }

func Joined(work func()) {
	r := new(Round)
	r.Start(work)
}
