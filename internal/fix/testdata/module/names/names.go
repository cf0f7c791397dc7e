// Package names has handles that a fix must name.
package names

import "example.com/m/res"

func DiscardedCancel(parent res.Context) {
	ctx, _ := res.WithCancel(parent)
	ctx.Err()
}

func AssignedToParameter(ctx res.Context) {
	ctx, _ = res.WithCancel(ctx)
	ctx.Err()
}

func AssignedInInnerBlock(ctx res.Context, limited bool) {
	if limited {
		ctx, _ = res.WithCancel(ctx)
	}
	ctx.Err()
}

func NameIsTaken(parent res.Context, cancel bool) {
	ctx, _ := res.WithCancel(parent)
	if !cancel {
		ctx.Err()
	}
}

// ContextIsReturned has no fix: any call of cancel would end the caller's context.
func ContextIsReturned(parent res.Context) res.Context {
	ctx, _ := res.WithCancel(parent)
	return ctx
}

func NamedAfterType() {
	res.Dial()
}
