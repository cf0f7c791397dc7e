// Package commits has releases that do more than give the handle back. No fix here is safe.
package commits

import (
	"compress/gzip"
	"database/sql"
	"io"
	"os"

	"example.com/m/res"
)

func NeverCommitted(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	_, err = tx.Exec("delete from jobs")
	return err
}

func NotCommittedEarly(db *sql.DB, quick bool) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if tx.Exec("delete from jobs"); quick {
		return nil
	}
	return tx.Commit()
}

func OutputIsIncomplete(w io.Writer, data []byte) error {
	z := gzip.NewWriter(w)
	_, err := z.Write(data)
	return err
}

type draft struct {
	f    *os.File
	name string
}

func newDraft(name string) (*draft, error) {
	f, err := os.Create(name + ".tmp")
	if err != nil {
		return nil, err
	}
	return &draft{f, name}, nil
}

func (d *draft) Close() error {
	d.f.Close()
	return os.Rename(d.name+".tmp", d.name)
}

func CloseRenames(name string, data []byte) error {
	d, err := newDraft(name)
	if err != nil {
		return err
	}
	if _, err := d.f.Write(data); err != nil {
		return err
	}
	return d.Close()
}

func CloseUploads(data []byte) error {
	u := res.NewUpload()
	if _, err := u.Write(data); err != nil {
		return err
	}
	return u.Close()
}

func OnlyReleaseFinishes(step func() error) error {
	tx := res.Dial().Begin()
	if err := step(); err != nil {
		return err
	}
	tx.Finish()
	return nil
}
