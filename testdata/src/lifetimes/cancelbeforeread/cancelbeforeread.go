// Package cancelbeforeread cancels the context of a response before its body is read.
// The mark is on the read, or on the return that hands the body out.
package cancelbeforeread

import (
	"context"
	"io"
	"net/http"
	"time"

	"fixtures/lifetimes/cancelbeforeread/web"
)

// Wrong: the caller's reads fail with "context canceled".
func Fetch(ctx context.Context, addr string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	return web.Get(ctx, addr) // want use-after-release
}

// Right: closing the body cancels.
func FetchOpen(ctx context.Context, addr string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	resp, err := web.Get(ctx, addr)
	if err != nil {
		cancel()
		return nil, err
	}
	resp.Body = web.OnClose(resp.Body, cancel)
	return resp, nil
}

// Wrong: the body is read after the cancel.
func Bytes(ctx context.Context, addr string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	resp, err := web.Get(ctx, addr)
	cancel()
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body) // want use-after-release
}

// Right: it is read before.
func BytesInTime(ctx context.Context, addr string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	resp, err := web.Get(ctx, addr)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}

// Right: the header has already arrived.
func Header(ctx context.Context, addr string) (http.Header, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	resp, err := web.Get(ctx, addr)
	if err != nil {
		return nil, err
	}
	resp.Body.Close()
	return resp.Header, nil
}
