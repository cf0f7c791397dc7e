// Package carriers has handles that can be got out of a context again.
package carriers

import (
	"context"
	"errors"
	"net/http"

	"fixtures/carriers/tracing"
)

type job struct{ ctx context.Context }

type key struct{}

func Returned(ctx context.Context) context.Context {
	ctx, span := tracing.Start(ctx)
	span.Note("begun")
	return ctx
}

func ReturnedDerived(ctx context.Context) context.Context {
	ctx, _ = tracing.Start(ctx)
	return context.WithValue(ctx, key{}, 1)
}

func ReturnedInAnother(ctx, other context.Context) context.Context {
	_, span := tracing.Start(ctx)
	return tracing.With(other, span)
}

func ReturnedInStruct(ctx context.Context) *job {
	ctx, _ = tracing.Start(ctx)
	return &job{ctx}
}

func newJob(ctx context.Context) *job { return &job{ctx} }

func ReturnedFromConstructor(ctx context.Context) *job {
	ctx, _ = tracing.Start(ctx)
	return newJob(ctx)
}

func ReturnedInRequest(r *http.Request) *http.Request {
	ctx, _ := tracing.Start(r.Context())
	return r.WithContext(ctx)
}

func ReturnedInLiteral(ctx context.Context) func() {
	ctx, _ = tracing.Start(ctx)
	return func() { tracing.From(ctx).End() }
}

func Stored(j *job) {
	j.ctx, _ = tracing.Start(j.ctx)
}

func Sent(ctx context.Context, jobs chan job) {
	ctx, _ = tracing.Start(ctx)
	jobs <- job{ctx}
}

func EndedThroughIt(ctx context.Context) error {
	ctx, _ = tracing.Start(ctx)
	defer tracing.From(ctx).End()
	return ctx.Err()
}

func finish(ctx context.Context, note string) {
	span := tracing.From(ctx)
	span.Note(note)
	span.End()
}

func EndedByHelper(ctx context.Context) {
	ctx, _ = tracing.Start(ctx)
	defer finish(ctx, "done")
}

func EndedByGoroutine(ctx context.Context) {
	ctx, _ = tracing.Start(ctx)
	go finish(ctx, "done")
}

func start(ctx context.Context) (context.Context, tracing.Span) { return tracing.Start(ctx) }

func ReturnedFromWrapper(ctx context.Context) context.Context {
	ctx, _ = start(ctx)
	return ctx
}

func WrapperLeaks(ctx context.Context) error {
	ctx, _ = start(ctx) // want leak
	return ctx.Err()
}

func OnlyPassed(ctx context.Context, work func(context.Context) error) error {
	ctx, _ = tracing.Start(ctx) // want leak
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return work(ctx)
}

func OnlyRequested(ctx context.Context) error {
	ctx, span := tracing.Start(ctx) // want leak
	req, err := http.NewRequestWithContext(ctx, "GET", "/", nil)
	if err != nil {
		span.End()
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	span.End()
	return resp.Body.Close()
}

func ParentReturned(ctx context.Context) context.Context {
	_, span := tracing.Start(ctx) // want leak
	span.Note("begun")
	return ctx
}

func ParentEnded(ctx context.Context) {
	child, _ := tracing.Start(ctx) // want leak
	defer tracing.From(ctx).End()
	<-child.Done()
}

func OnlyChildEnded(ctx context.Context) {
	ctx, _ = tracing.Start(ctx) // want leak
	ctx, _ = start(ctx)
	tracing.From(ctx).End()
}

func ReturnedWithError(ctx context.Context, bad bool) (context.Context, error) {
	ctx, _ = tracing.Start(ctx) // want leak
	if bad {
		return ctx, errors.New("bad")
	}
	return ctx, nil
}
