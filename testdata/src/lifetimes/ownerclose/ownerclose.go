// Package ownerclose has owners whose Close misses a field. A field that is skipped on one path is marked
// at the return that skips it, and one that nothing releases at its acquire.
package ownerclose

import (
	"errors"

	"fixtures/lifetimes/ownerclose/wal"
)

type Queue struct{ data, acks *wal.Log }

func OpenQueue(name string) (*Queue, error) {
	data, err := wal.Open(name + ".data")
	if err != nil {
		return nil, err
	}
	acks, err := wal.Open(name + ".acks")
	if err != nil {
		data.Close()
		return nil, err
	}
	return &Queue{data: data, acks: acks}, nil
}

// Wrong: if the first close fails, the second log stays open.
func (q *Queue) Close() error {
	if err := q.data.Close(); err != nil {
		return err // want leak
	}
	return q.acks.Close()
}

type Spool struct{ data, acks *wal.Log }

func OpenSpool(name string) (*Spool, error) {
	data, err := wal.Open(name + ".data")
	if err != nil {
		return nil, err
	}
	acks, err := wal.Open(name + ".acks")
	if err != nil {
		data.Close()
		return nil, err
	}
	return &Spool{data: data, acks: acks}, nil
}

// Right: both are closed whatever happens.
func (s *Spool) Close() error { return errors.Join(s.data.Close(), s.acks.Close()) }

type Ledger struct{ entries *wal.Log }

func OpenLedger(name string) (*Ledger, error) {
	entries, err := wal.Open(name)
	if err != nil {
		return nil, err
	}
	return &Ledger{entries: entries}, nil
}

// Wrong: a failed sync leaves the log open.
func (l *Ledger) Close() error {
	if err := l.entries.Sync(); err != nil {
		return err // want leak
	}
	return l.entries.Close()
}

type Diary struct{ entries *wal.Log }

func OpenDiary(name string) (*Diary, error) {
	entries, err := wal.Open(name)
	if err != nil {
		return nil, err
	}
	return &Diary{entries: entries}, nil
}

// Right: the close is deferred.
func (d *Diary) Close() error {
	defer d.entries.Close()
	return d.entries.Sync()
}

type Table struct{ rows, undo *wal.Log }

// Wrong: Close forgets the second log. Spool is its twin.
func OpenTable(name string) (*Table, error) {
	rows, err := wal.Open(name + ".rows")
	if err != nil {
		return nil, err
	}
	undo, err := wal.Open(name + ".undo") // want leak
	if err != nil {
		rows.Close()
		return nil, err
	}
	return &Table{rows: rows, undo: undo}, nil
}

func (t *Table) Close() error { return errors.Join(t.undo.Sync(), t.rows.Close()) }
