// Package kept gives handles to code that may go on using them. No fix here is safe.
package kept

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"runtime/pprof"
	"sync"
	"syscall"

	"example.com/m/res"
)

var errStop = errors.New("stop")

func Profiled(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	return pprof.StartCPUProfile(f)
}

func LoggedThroughBuffer(path string) {
	f, err := os.Create(path)
	if err != nil {
		return
	}
	log.SetOutput(io.MultiWriter(os.Stderr, bufio.NewWriter(f)))
}

func FlushedByEarlierDefer(path string) error {
	out := bufio.NewWriter(os.Stdout)
	defer out.Flush()
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	out.Reset(f)
	return nil
}

func FlushedByCaller(out *bufio.Writer, path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	out.Reset(f)
	return nil
}

func LockedByDescriptor(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	lock := struct{ fd int }{int(f.Fd())}
	return syscall.Flock(lock.fd, syscall.LOCK_EX)
}

func pump(r io.Reader) { go io.Copy(io.Discard, r) }

func ReadByHelpersGoroutine(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	pump(bufio.NewReader(f))
	return nil
}

func ContextRunsCallback(parent context.Context, stop func()) {
	ctx, _ := context.WithCancel(parent)
	context.AfterFunc(ctx, stop)
}

func WaitedForOnMainPath(quick bool) error {
	h := res.Get()
	job := res.Start(h)
	if quick {
		return errStop
	}
	job.Wait()
	h.Close()
	return nil
}

func UsedByWaitGroup(quick bool) error {
	h := res.Get()
	var wg sync.WaitGroup
	wg.Go(func() { h.Read() })
	if quick {
		return errStop
	}
	wg.Wait()
	h.Close()
	return nil
}

func KeptIfCallSaysSo() {
	h := res.Get()
	if res.Offer(h) {
		return
	}
	h.Close()
}

func ViewIsReturned(whole bool) []byte {
	h := res.Get()
	if whole {
		return h.Bytes()
	}
	h.Close()
	return nil
}

// The transaction must end first, and nothing says how.
func ChildLeaksToo(quick bool) error {
	c := res.Dial()
	tx := c.Begin()
	if quick {
		return errStop
	}
	tx.Finish()
	c.Close()
	return nil
}

func NamedByDescriptor(path string) string {
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("/proc/self/fd/%d", f.Fd())
}

func ChildRunsUnderContext(parent context.Context) error {
	ctx, _ := context.WithCancel(parent)
	return exec.CommandContext(ctx, "daemon").Start()
}

func LeftToWorkerOnTimeout(done, limit <-chan struct{}) error {
	h := res.Get()
	res.Start(h)
	select {
	case <-done:
	case <-limit:
		return errStop
	}
	h.Close()
	return nil
}

// Close may want the lock.
func ReleasedUnderLock(mu *sync.Mutex, full bool) (*res.Handle, error) {
	mu.Lock()
	defer mu.Unlock()
	h := res.Get()
	if full {
		return nil, errStop
	}
	return h, nil
}

func ParentMayHaveTakenItAlong(c *res.TCPConn) error {
	cursor := c.Open()
	if cursor.Next() != nil {
		c.Close()
		return errStop
	}
	cursor.Close()
	return nil
}

type fileError struct{ f *os.File }

func (fileError) Error() string { return "bad file" }

func InsideAWrappedError(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	if f.Name() == "" {
		return fmt.Errorf("open: %w", fileError{f})
	}
	f.Close()
	return nil
}

func DriversBufferIsReturned(db *sql.DB) ([]byte, error) {
	rows, err := db.Query("select name from jobs")
	if err != nil {
		return nil, err
	}
	var raw sql.RawBytes
	if rows.Next() && rows.Scan(&raw) == nil {
		return raw, nil
	}
	rows.Close()
	return nil, nil
}

func BodyIsStillBeingSent(url string) error {
	h := res.Get()
	resp, err := http.Post(url, "", bytes.NewReader(h.Bytes()))
	if err != nil {
		return err
	}
	resp.Body.Close()
	h.Close()
	return nil
}
