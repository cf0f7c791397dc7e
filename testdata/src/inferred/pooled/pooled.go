// Package pooled takes values from a sync.Pool or a free list. After Put they belong to the next taker.
// Only a fixed stock is owed its values back: a sync.Pool makes more.
package pooled

import (
	"hash/crc32"
	"io"

	"fixtures/inferred/pooled/bufs"
)

// Wrong: the buffer is read after it went back.
func Greet(name string) string {
	b := bufs.Get()
	b.WriteString("hello, " + name)
	bufs.Put(b)
	return b.String() // want use-after-release
}

// Right: the string is a copy, made in time.
func GreetCopied(name string) string {
	b := bufs.Get()
	b.WriteString("hello, " + name)
	s := b.String()
	bufs.Put(b)
	return s
}

// Wrong: after a failed write the pool holds the buffer twice.
func Send(w io.Writer, line string) error {
	b := bufs.Get()
	defer bufs.Put(b) // want double-release
	b.WriteString(line)
	if _, err := b.WriteTo(w); err != nil {
		bufs.Put(b)
		return err
	}
	return nil
}

// Right: a buffer that is not put back is only garbage.
func SendDropped(w io.Writer, line string) error {
	b := bufs.Get()
	b.WriteString(line)
	if _, err := b.WriteTo(w); err != nil {
		return err
	}
	bufs.Put(b)
	return nil
}

// Wrong: each short read shrinks the stock.
func Sum(pages *bufs.Pages, r io.Reader) (uint32, error) {
	page, err := pages.Get() // want leak
	if err != nil {
		return 0, err
	}
	if _, err := io.ReadFull(r, page.Data[:]); err != nil {
		return 0, err
	}
	sum := crc32.ChecksumIEEE(page.Data[:])
	pages.Put(page)
	return sum, nil
}

// Right: the page always goes back.
func SumReturned(pages *bufs.Pages, r io.Reader) (uint32, error) {
	page, err := pages.Get()
	if err != nil {
		return 0, err
	}
	defer pages.Put(page)
	if _, err := io.ReadFull(r, page.Data[:]); err != nil {
		return 0, err
	}
	return crc32.ChecksumIEEE(page.Data[:]), nil
}
