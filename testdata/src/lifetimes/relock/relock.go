// Package relock takes locks that it holds, and others that only look so.
package relock

import "sync"

type Node struct {
	sync.RWMutex
	mu   sync.Mutex
	next *Node
	n    int
}

func (n *Node) get(lock bool) int {
	if lock {
		n.mu.Lock()
		defer n.mu.Unlock()
	}
	return n.n
}

// Right: the callee is told not to lock.
func (n *Node) Chosen() int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.get(false)
}

func (n *Node) yield() {
	n.mu.Unlock()
	n.mu.Lock()
}

// Right: the callee unlocks first.
func (n *Node) Yields() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.yield()
}

func (n *Node) add() {
	n.mu.Lock()
	n.n++
	n.mu.Unlock()
}

// Right: another node's lock, and another goroutine.
func (n *Node) Others() {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.next.add()
	go n.add()
}

// Wrong: the deferred calls run last to first.
func (n *Node) Deferred() {
	n.mu.Lock()
	defer n.mu.Unlock()
	defer n.add() // want double-acquire
}

func (n *Node) read() int {
	n.RLock()
	defer n.RUnlock()
	return n.n
}

// Wrong: a writer that comes between the two waits for the first, and the second for the writer.
func (n *Node) Twice() int {
	n.RLock()
	defer n.RUnlock()
	return n.read() // want double-acquire
}

// Right: the embedded lock is not the field.
func (n *Node) Both() {
	n.Lock()
	defer n.Unlock()
	n.add()
}

// Wrong, and reported once, at its cause.
func (n *Node) Forgotten(early bool) {
	n.mu.Lock() // want leak
	if early {
		n.mu.Unlock()
	}
	n.add()
}
