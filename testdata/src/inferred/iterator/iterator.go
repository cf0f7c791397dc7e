// Package iterator uses iterators that hold a lock or a count of their source until Close.
package iterator

import "fixtures/inferred/iterator/index"

// Wrong: a match returns with the index locked.
func Contains(x *index.Index, key string) bool {
	it := x.Iter() // want leak
	for it.Next() {
		if it.Key == key {
			return true
		}
	}
	it.Close()
	return false
}

// Right: the close is deferred.
func ContainsClosed(x *index.Index, key string) bool {
	it := x.Iter()
	defer it.Close()
	for it.Next() {
		if it.Key == key {
			return true
		}
	}
	return false
}

// Wrong: reaching the end does not unlock.
func Len(x *index.Index) (n int) {
	it := x.Iter() // want leak
	for it.Next() {
		n++
	}
	return n
}

// Right: it closes after the loop.
func LenClosed(x *index.Index) (n int) {
	it := x.Iter()
	for it.Next() {
		n++
	}
	it.Close()
	return n
}

// Wrong: the log can never be trimmed again.
func First(l *index.Log) (string, bool) {
	c := l.Cursor() // want leak
	return c.Read()
}

// Right: the reader is counted out.
func FirstClosed(l *index.Log) (string, bool) {
	c := l.Cursor()
	defer c.Close()
	return c.Read()
}
