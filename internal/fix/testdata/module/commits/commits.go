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

func InsertsIfMissing(db *sql.DB, exists bool) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if !exists {
		_, err = tx.Exec("insert into jobs values (1)")
		return err
	}
	return tx.Commit()
}

func GetsOrCreates(db *sql.DB) (int, error) {
	tx, err := db.Begin()
	if err != nil {
		return 0, err
	}
	var id int
	if err := tx.QueryRow("select id from jobs").Scan(&id); err != nil {
		_, err = tx.Exec("insert into jobs values (1)")
		return 1, err
	}
	return id, tx.Commit()
}

func CreatesAfterAMiss(db *sql.DB) {
	tx, err := db.Begin()
	if err != nil {
		return
	}
	if _, err := tx.Exec("update jobs set n = 1"); err != nil {
		tx.Exec("insert into jobs values (1)")
		return
	}
	tx.Commit()
}

func ReaderTakesCloseForTheEnd(src io.Reader, consume func(*os.File)) error {
	r, w, err := os.Pipe()
	if err != nil {
		return err
	}
	go consume(r)
	if _, err := io.Copy(w, src); err != nil {
		return err
	}
	w.Close()
	return nil
}

type mail struct{ body string }

var outbox []string

//pairlint:acquire mail
func compose() *mail { return new(mail) }

//pairlint:release mail
func (m *mail) Send() { outbox = append(outbox, m.body) }

func ReleaseSends(step func() error) error {
	m := compose()
	if err := step(); err != nil {
		return err
	}
	m.Send()
	return nil
}

func RowIsNeverRead(db *sql.DB) {
	db.QueryRow("delete from jobs returning id")
}
