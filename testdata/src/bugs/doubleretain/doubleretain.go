// Package doubleretain: a setter retains through the parameter and again through the field.
package doubleretain

import "sync/atomic"

type Source interface {
	Retain()
	Release()
}

type Job struct{ input Source }

func (j *Job) Reset() {
	if j.input != nil {
		j.input.Release()
		j.input = nil
	}
}

func (j *Job) SetInput(src Source) {
	j.Reset()
	src.Retain() // want leak
	j.input = src
	j.input.Retain()
}

func (j *Job) Bind(src Source) {
	j.Reset()
	j.input = src
	j.input.Retain()
}

type memory struct{ refs atomic.Int64 }

func (m *memory) Retain() { m.refs.Add(1) }

func (m *memory) Release() { m.refs.Add(-1) }

func NewSource() Source {
	m := &memory{}
	m.refs.Store(1)
	return m
}
