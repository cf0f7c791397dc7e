// Package host lends parts of its state to plugins.
package host

import "sync"

// An Instance runs its hooks when it stops.
type Instance struct{ OnStop []func() }

// Stop runs the hooks.
func (i *Instance) Stop() {
	for _, hook := range i.OnStop {
		hook()
	}
}

// A Controller is a plugin's view of an instance.
type Controller struct{ instance *Instance }

// OnStop adds a hook to the instance.
func (c *Controller) OnStop(hook func()) { c.instance.OnStop = append(c.instance.OnStop, hook) }

// A Tree is locked while a cursor is open.
type Tree struct{ mu *sync.RWMutex }

// A Cursor is passed by value.
type Cursor struct{ tree *Tree }

// Cursor locks the tree.
func (t *Tree) Cursor() Cursor {
	t.mu.RLock()
	return Cursor{t}
}

// Release unlocks the tree.
func (c *Cursor) Release() { c.tree.mu.RUnlock() }
