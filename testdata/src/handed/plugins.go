package handed

import (
	"context"

	"fixtures/handed/host"
)

// Right: the controller never runs the hook, but the instance that it points to does.
func Setup(parent context.Context, c *host.Controller) context.Context {
	ctx, cancel := context.WithCancel(parent)
	c.OnStop(func() { cancel() })
	return ctx
}

type index struct{ tree *host.Tree }

// Right: the cursor that it returns releases the lock.
func (x *index) Cursor() host.Cursor { return x.tree.Cursor() }
