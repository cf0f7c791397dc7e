// Package parentreleases leaves children to their parent's Close or to t.Cleanup.
// That is a leak only if the parent lives on while children pile up.
package parentreleases

import (
	"strconv"

	"fixtures/inferred/parentreleases/volume"
)

// Right: the volume closes the part.
func Write(dir string, data []byte) error {
	v := volume.New(dir)
	defer v.Close()
	p, err := v.Create("data")
	if err != nil {
		return err
	}
	_, err = p.Write(data)
	return err
}

var uploads = volume.New("uploads")

// Wrong: nothing closes this volume, so each call costs a descriptor.
func Upload(name string, data []byte) error {
	p, err := uploads.Create(name) // want leak
	if err != nil {
		return err
	}
	_, err = p.Write(data)
	return err
}

// Right: the part is closed.
func UploadClosed(name string, data []byte) error {
	p, err := uploads.Create(name)
	if err != nil {
		return err
	}
	defer p.Close()
	_, err = p.Write(data)
	return err
}

// Wrong: the volume is closed only when the endless loop ends.
func Record(dir string, frames <-chan []byte) error {
	v := volume.New(dir)
	defer v.Close()
	for i := 0; ; i++ {
		p, err := v.Create(strconv.Itoa(i)) // want leak
		if err != nil {
			return err
		}
		p.Write(<-frames)
	}
}

// Right: each round closes its part.
func RecordClosed(dir string, frames <-chan []byte) error {
	v := volume.New(dir)
	defer v.Close()
	for i := 0; ; i++ {
		p, err := v.Create(strconv.Itoa(i))
		if err != nil {
			return err
		}
		p.Write(<-frames)
		p.Close()
	}
}
