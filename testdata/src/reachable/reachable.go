// Package reachable leaks only on branches that are open because a value can
// change, or differ, out of sight.
package reachable

import (
	"context"
	"crypto/subtle"
	"database/sql"
	"encoding/json"
	"io"
	"net"
	"os"
	"sync"
)

var mu sync.Mutex

func afterScan(row *sql.Row) {
	var count int
	if row.Scan(&count) != nil || count < 1 {
		return
	}
	os.Open("x") // want leak
}

type reply struct{ Name string }

func decode(r io.Reader, v any) error { return json.NewDecoder(r).Decode(v) }

func afterHelper(r io.Reader) {
	var got reply
	if decode(r, &got) == nil && got.Name != "" {
		os.Open(got.Name) // want leak
	}
}

func afterOptions(options ...func(*reply)) {
	var settings reply
	for _, option := range options {
		option(&settings)
	}
	if settings.Name != "" {
		os.Open(settings.Name) // want leak
	}
}

func setTrue(flag *bool) { *flag = true }

func afterPointerToField() {
	var settings struct{ on bool }
	setTrue(&settings.on)
	if settings.on {
		os.Open("x") // want leak
	}
}

func afterAppend(all []string) {
	names := make([]string, 0, 4)
	for _, name := range all {
		names = append(names, name)
	}
	if len(names) == 0 {
		return
	}
	if names[0] != "" {
		os.Open(names[0]) // want leak
	}
}

func afterCopy(from []byte) {
	header := make([]byte, 4)
	if copy(header, from); header[0] == 1 {
		os.Open("x") // want leak
	}
}

func afterGoroutine(work func() error) {
	errs := make([]error, 2)
	var wg sync.WaitGroup
	wg.Go(func() { errs[0] = work() })
	wg.Wait()
	if errs[0] != nil {
		os.Open("x") // want leak
	}
}

func indexOf(list []string, name string) int {
	for i, s := range list {
		if s == name {
			return i
		}
	}
	return -1
}

func afterSearch(list []string) {
	if indexOf(list, "x") > 0 {
		os.Open("x") // want leak
	}
}

func setLimit(limit *int, n int) {
	if n >= 0 {
		*limit = n
	}
}

func afterSignTest(limit *int) {
	setLimit(limit, 1)
	os.Open("x") // want leak
}

func afterErrorThatNamesAnArgument(c *net.UDPConn, buf []byte) {
	if _, _, err := c.ReadFromUDP(buf); err == nil {
		os.Open("x") // want leak
	}
}

type route struct{ to io.Closer }

func routeTo(to io.Closer) *route {
	if mu.TryLock() {
		mu.Unlock()
		return nil
	}
	return &route{to}
}

func hasRoute(to io.Closer) bool { return routeTo(to) != nil }

func afterResultThatCanBeNil(to io.Closer) {
	if !hasRoute(to) {
		os.Open("x") // want leak
	}
}

func afterIntrinsic(a, b []byte) {
	if subtle.ConstantTimeCompare(a, b) == 1 {
		os.Open("x") // want leak
	}
}

func visit(ctx context.Context, step func() error) error {
	if err := step(); err != nil {
		return err
	}
	return ctx.Err()
}

func afterContextCheck(ctx context.Context, step func() error) {
	if visit(ctx, step) == nil {
		os.Open("x") // want leak
	}
}
