package fsx

import "os"

// A Watched is a file whose changes are looked at in the background.
type Watched struct{ file *os.File }

var changed = make(chan *os.File)

// Right: the file goes to the caller.
func Watch(path string) (*Watched, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	return &Watched{f}, nil
}

// Poll passes the file on, and stays its owner.
func (w *Watched) Poll() { changed <- w.file }

func (w *Watched) Close() error { return w.file.Close() }
