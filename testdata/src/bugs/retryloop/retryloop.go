// Package retryloop: a retry loop does not stop on success and overwrites the response it holds.
package retryloop

import (
	"context"
	"fmt"
	"net/http"
	"time"
)

const tries = 5

func once(c *http.Client, req *http.Request) (*http.Response, error) {
	res, err := c.Do(req)
	if err != nil {
		return nil, fmt.Errorf("fetch: %w", err)
	}
	if res.StatusCode >= 500 {
		res.Body.Close()
		return nil, fmt.Errorf("fetch: status %d", res.StatusCode)
	}
	return res, nil
}

func Fetch(ctx context.Context, c *http.Client, req *http.Request) (*http.Response, error) {
	var res *http.Response
	var err error
	for n := 1; n <= tries; n++ {
		res, err = once(c, req) // want leak
		if err != nil && n < tries {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return res, ctx.Err()
			}
		}
	}
	return res, err
}

func Download(ctx context.Context, c *http.Client, req *http.Request) (*http.Response, error) {
	var res *http.Response
	var err error
	for n := 1; n <= tries; n++ {
		res, err = once(c, req)
		if err != nil && n < tries {
			select {
			case <-time.After(time.Second):
			case <-ctx.Done():
				return res, ctx.Err()
			}
		} else {
			break
		}
	}
	return res, err
}
