package commits

import (
	"database/sql"
	"errors"
	"io"

	"example.com/m/res"
)

func RecordsTheFailure(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := res.Step(); err != nil {
		tx.Exec("UPDATE jobs SET failed = true")
		return err
	}
	return tx.Commit()
}

func EndOfInput(db *sql.DB) {
	tx, err := db.Begin()
	if err != nil {
		return
	}
	if err := res.Step(); err != nil {
		if err == io.EOF {
			return
		}
		tx.Rollback()
		return
	}
	tx.Commit()
}

func ReturnsASignal(db *sql.DB, last bool) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if last {
		return io.EOF
	}
	return tx.Commit()
}

func unlessMissing(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

func HelperExcusesTheError(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := res.Step(); err != nil {
		return unlessMissing(err)
	}
	return tx.Commit()
}
