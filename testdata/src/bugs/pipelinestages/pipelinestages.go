// Package pipelinestages: begin and commit are the first and last stages of a pipeline with user hooks between.
package pipelinestages

import "database/sql"

type Hook func(*sql.Tx) error

type save struct {
	db  *sql.DB
	tx  *sql.Tx
	err error
}

func (s *save) start() {
	s.tx, s.err = s.db.Begin()
}

func (s *save) finish() {
	if s.tx == nil {
		return
	}
	if s.err != nil {
		s.tx.Rollback()
	} else {
		s.err = s.tx.Commit()
	}
	s.tx = nil
}

func Save(db *sql.DB, hooks ...Hook) error {
	stages := []func(*save){(*save).start}
	for _, h := range hooks {
		stages = append(stages, func(s *save) {
			if s.err == nil {
				s.err = h(s.tx)
			}
		})
	}
	stages = append(stages, (*save).finish)

	s := &save{db: db}
	for _, stage := range stages {
		stage(s) // beyond panic-leak
	}
	return s.err
}

type purge struct {
	db  *sql.DB
	tx  *sql.Tx
	err error
}

func (p *purge) start() {
	p.tx, p.err = p.db.Begin()
}

func (p *purge) finish() {
	if p.tx == nil {
		return
	}
	if p.err != nil {
		p.tx.Rollback()
	} else {
		p.err = p.tx.Commit()
	}
	p.tx = nil
}

func Purge(db *sql.DB, hooks ...Hook) error {
	stages := []func(*purge){(*purge).start}
	for _, h := range hooks {
		stages = append(stages, func(p *purge) {
			if p.err == nil {
				p.err = h(p.tx)
			}
		})
	}
	stages = append(stages, (*purge).finish)

	p := &purge{db: db}
	defer func() {
		if p.tx != nil {
			p.tx.Rollback()
		}
	}()
	for _, stage := range stages {
		stage(p)
	}
	return p.err
}
