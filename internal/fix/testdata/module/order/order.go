// Package order has leaks whose safe fix must leave every other path as it is.
package order

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"sync"

	"example.com/m/res"
)

var errNone = errors.New("none")

func CancelStaysAheadOfWait(parent context.Context, workers int) error {
	ctx, cancel := context.WithCancel(parent)
	if workers == 0 {
		return errNone
	}
	var wg sync.WaitGroup
	defer wg.Wait()
	defer cancel()
	wg.Go(func() { <-ctx.Done() })
	return nil
}

type ID int

var (
	mu    sync.Mutex
	names []string
)

func (id ID) String() string {
	mu.Lock()
	defer mu.Unlock()
	return names[id]
}

func FormatStaysOutsideLock(name string) (string, error) {
	mu.Lock()
	if name == "" {
		return "", errNone
	}
	id := ID(len(names))
	mu.Unlock()
	return fmt.Sprint(id), nil
}

func SecondSectionIsLeftAlone(visit func(), more bool) {
	mu.Lock()
	visit()
	mu.Unlock()
	if more {
		mu.Lock()
		names = nil
		mu.Unlock()
	}
}

func DeferredUnderLockStaysThere(skip bool) error {
	mu.Lock()
	if skip {
		defer clear(names)
		return errNone
	}
	mu.Unlock()
	return nil
}

func CloseStaysAheadOfRename(path string, data []byte) error {
	f, err := os.Create(path + ".tmp")
	if err != nil {
		return err
	}
	if _, err := f.Write(data); err != nil {
		return err
	}
	f.Close()
	return os.Rename(path+".tmp", path)
}

func RollbackOnlyOnFailure(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if _, err := tx.Exec("delete from jobs"); err != nil {
		return err
	}
	return tx.Commit()
}

func LaterOneIsReleasedFirst(step func() error) (err error) {
	a := res.Get()
	b := res.Get()
	if err := a.Read(); err != nil {
		return err
	}
	err = b.Close()
	return errors.Join(err, a.Close())
}

func check(err error) {
	if err != nil {
		println(err.Error())
	}
}

// The name of check does not make it stop the function.
func CheckOnlyLogs(early bool) error {
	h, err := res.Open()
	check(err)
	if early {
		return errNone
	}
	return h.Close()
}

const tracing = false

func ReleasedInAnotherBuild(early bool) error {
	h := res.Get()
	if tracing {
		h.Close()
		return nil
	}
	if early {
		return errNone
	}
	return h.Close()
}

func ClosedByNamedLiteral(step, more func() error) (*res.Handle, error) {
	h := res.Get()
	fail := func(err error) (*res.Handle, error) {
		h.Close()
		return nil, err
	}
	if err := step(); err != nil {
		return fail(err)
	}
	if err := more(); err != nil {
		return nil, err
	}
	return h, nil
}

func JumpsToCleanup(a, b bool) error {
	h := res.Get()
	if a {
		goto done
	}
	if b {
		return errNone
	}
	h.Read()
done:
	h.Close()
	return nil
}

func size(f *os.File) int64 {
	info, err := f.Stat()
	if err != nil {
		return 0
	}
	return info.Size()
}

func HelperOnlyLooks(path string) int64 {
	f, err := os.Open(path)
	if err != nil {
		return 0
	}
	return size(f)
}

func FailedCallHasNotKeptIt() error {
	h := res.Get()
	if err := res.Borrow(h); err != nil {
		return err
	}
	res.Sync()
	h.Close()
	return nil
}

// The rule has Commit first, and says nothing of its effect.
func MildestReleaseIsWritten(step func() error) error {
	b := res.NewBatch()
	if err := step(); err != nil {
		return err
	}
	return b.Commit()
}

func lockNames() (unlock func()) {
	names = nil
	other.Lock()
	return func() { other.Unlock() }
}

var other sync.Mutex

func UnlockedByReturnedFunction(empty bool) error {
	unlock := lockNames()
	if empty {
		return errNone
	}
	unlock()
	return nil
}

func PanicMustNotCloseAheadOfTheTransaction(ctx context.Context, db *sql.DB, ids []int) error {
	c, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	tx, err := c.BeginTx(ctx, nil)
	if err != nil {
		// There is no transaction yet.
		return err
	}
	tx.Exec("delete from jobs where id = ?", ids[0])
	tx.Commit()
	c.Close()
	return nil
}

type holder struct{ mu *sync.Mutex }

func (h *holder) LinkIsNeverStored(step func() error) error {
	h.mu.Lock()
	if err := step(); err != nil {
		return err
	}
	h.mu.Unlock()
	return nil
}

func CommentKeepsItsRelease(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	if f.Name() == "" {
		return errNone
	}
	_ = f.Close() // best effort
	return nil
}
