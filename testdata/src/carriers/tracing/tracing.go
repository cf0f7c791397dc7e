// Package tracing has spans that live in contexts.
package tracing

import "context"

type Span interface {
	End()
	Note(string)
}

type key struct{}

var Begin func() Span

func Start(ctx context.Context) (context.Context, Span) {
	span := Begin()
	return With(ctx, span), span
}

func With(ctx context.Context, span Span) context.Context { return context.WithValue(ctx, key{}, span) }

func From(ctx context.Context) Span {
	span, _ := ctx.Value(key{}).(Span)
	return span
}
