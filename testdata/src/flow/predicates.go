package flow

import (
	"strings"
	"sync"

	"fixtures/pool"
)

type cursor struct {
	mu       sync.Mutex
	flags    int
	at, last int
}

func (c *cursor) shared() bool { return c.flags&1 != 0 || c.flags > 8 }
func (c *cursor) valid() bool  { return c.at <= c.last }
func (c *cursor) advance()     { c.at++ }
func (c *cursor) detach()      { c.flags = 0 }

// Right: nothing changes what shared reads.
func (c *cursor) Step() {
	if c.shared() {
		c.mu.Lock()
	}
	c.advance()
	if c.shared() {
		c.mu.Unlock()
	}
}

func (c *cursor) StepAndDetach() {
	if c.shared() {
		c.mu.Lock() // want leak
	}
	c.detach()
	if c.shared() {
		c.mu.Unlock()
	}
}

// The loop ends, since advance changes what valid reads.
func (c *cursor) Drain() {
	if !c.valid() {
		return
	}
	b := pool.NewBuffer(8) // want leak
	for c.valid() {
		b.Fill(nil)
		c.advance()
	}
}

// Right.
func BySuffix(name string) {
	var b *pool.Buffer
	if strings.HasSuffix(name, ".gz") {
		b = pool.NewBuffer(8)
	}
	if strings.HasSuffix(name, ".gz") {
		b.Free()
	}
}

// Right.
func BySize(words []int) {
	var b *pool.Buffer
	if len(words)*8 > 64 {
		b = pool.NewBuffer(8)
	}
	if 8*len(words) > 64 {
		b.Free()
	}
}

func ByAnotherSize(words []int) {
	var b *pool.Buffer
	if len(words)*8 > 64 {
		b = pool.NewBuffer(8) // want leak
	}
	if len(words)*4 > 64 {
		b.Free()
	}
}
