// Package table has objects that a registry keeps, and gives out again by their keys.
package table

import "os"

type Table struct{ rows map[int]*Row }

type Row struct {
	table *Table
	id    int
	limit *int
	log   *Log
}

type Log struct {
	file  *os.File
	limit *int
}

func (t *Table) Add(id int, limit *int) *Row {
	r := &Row{table: t, id: id, limit: limit}
	t.rows[id] = r
	return r
}

func (t *Table) Find(id int) *Row { return t.rows[id] }

func (r *Row) Close() {
	delete(r.table.rows, r.id)
	r.log.file.Close()
}

// Right: whoever has the key can close the row.
func Fill(t *Table) {
	t.Add(1, nil)
	t.Add(2, nil)
}

func (t *Table) attach(l *Log) { t.Add(3, l.limit).log = l }

// Right: the row that holds the file is in the table.
func Attach(t *Table, name string) (err error) {
	l := new(Log)
	if l.file, err = os.Open(name); err != nil {
		return err
	}
	t.attach(l)
	return nil
}

// Wrong: this row is in no table.
func Loose(name string) (err error) {
	l := new(Log)
	if l.file, err = os.Open(name); err != nil { // want leak
		return err
	}
	newRow(l.limit).log = l
	return nil
}

func newRow(limit *int) *Row { return &Row{limit: limit} }
