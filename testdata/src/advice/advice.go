// Package advice has leaks for which "defer the first release" would be wrong.
// What each is told is in the golden messages.
package advice

import (
	"bytes"
	"compress/gzip"
	"database/sql"
	"errors"
	"os"
	"sync"
	"unsafe"

	"fixtures/advice/pinned"
)

var errBad = errors.New("bad")

func Wrapped() bool {
	p := pinned.Get(1) // want leak
	return p != nil
}

func page() unsafe.Pointer { return pinned.Get(4096) }

func WrappedTwice() bool {
	p := page() // want leak
	return p != nil
}

func WrappedInStruct() bool {
	b := pinned.NewBlock() // want leak
	return b != nil
}

func NoWrapper() byte {
	name := pinned.Name() // want leak
	return *name
}

func Compressed(data []byte) []byte {
	var buf bytes.Buffer
	z := gzip.NewWriter(&buf) // want leak
	z.Write(data)
	return buf.Bytes()
}

func InLoop(names []string) error {
	for _, name := range names {
		f, err := os.Open(name) // want leak
		if err != nil {
			return err
		}
		if _, err := f.Stat(); err != nil {
			return err
		}
		f.Close()
	}
	return nil
}

func Returned(name string) (*os.File, error) {
	f, err := os.Open(name) // want leak
	if err != nil {
		return nil, err
	}
	if _, err := f.Stat(); err != nil {
		return nil, err
	}
	return f, nil
}

func ReturnedUnlessPanic(name string, check func()) (*os.File, error) {
	f, err := os.Open(name) // want panic-leak
	if err != nil {
		return nil, err
	}
	check()
	return f, nil
}

func UnlockedEarly(mu *sync.Mutex, bad bool, done chan int) {
	mu.Lock() // want leak
	if bad {
		return
	}
	mu.Unlock()
	<-done
}

func UnlockedEarlyUnlessPanic(mu *sync.Mutex, visit func(), done chan int) {
	mu.Lock() // want panic-leak
	visit()
	mu.Unlock()
	<-done
}

func UnlockedLast(mu *sync.Mutex, bad bool) {
	mu.Lock() // want leak
	if bad {
		return
	}
	mu.Unlock()
}

func DeferredLate(mu *sync.Mutex, visit func()) {
	mu.Lock() // want panic-leak
	visit()
	defer mu.Unlock()
}

func NeverCommitted(db *sql.DB) error {
	tx, err := db.Begin() // want leak
	if err != nil {
		return err
	}
	if _, err := tx.Exec("delete from jobs"); err != nil {
		tx.Rollback()
		return err
	}
	return nil
}

func CommittedSometimes(db *sql.DB, early bool) error {
	tx, err := db.Begin() // want leak
	if err != nil {
		return err
	}
	tx.Exec("delete from jobs")
	if early {
		return nil
	}
	return tx.Commit()
}

func commit(tx *sql.Tx) error { return tx.Commit() }

func NotRolledBack(db *sql.DB) error {
	tx, err := db.Begin() // want leak
	if err != nil {
		return err
	}
	if _, err := tx.Exec("delete from jobs"); err != nil {
		return err
	}
	return commit(tx)
}

type unit struct{ tx *sql.Tx }

func begin(db *sql.DB) (*unit, error) {
	tx, err := db.Begin()
	if err != nil {
		return nil, err
	}
	return &unit{tx}, nil
}

func (u *unit) Commit() error { return u.tx.Commit() }
func (u *unit) Undo() error   { return u.tx.Rollback() }

func HolderNotRolledBack(db *sql.DB, bad bool) error {
	u, err := begin(db) // want leak
	if err != nil {
		return err
	}
	if bad {
		return errBad
	}
	return u.Commit()
}

func HolderNeverCommitted(db *sql.DB) error {
	u, err := begin(db) // want leak
	if err != nil {
		return err
	}
	_, err = u.tx.Exec("delete from jobs")
	return err
}

func scratch() string { return os.TempDir() + "/scratch" }

func KeptOnSuccess() error {
	dir := scratch() // want leak
	return os.Mkdir(dir, 0o777)
}

func KeptOnFailure(bad bool) error {
	dir := scratch() // want leak
	if bad {
		return errBad
	}
	return os.RemoveAll(dir)
}

func draft() string { return os.TempDir() + "/draft" }

func DraftKeptOnFailure(bad bool) error {
	name := draft() // want leak
	if bad {
		return errBad
	}
	return os.Rename(name, "final")
}
